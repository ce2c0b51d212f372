use phases::schedule;

schedule! { state: u32, systems: [] }

fn main() {}

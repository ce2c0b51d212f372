use phases::system;

#[system]
struct Physics;

fn main() {
    let _ = Physics;
}

use phases::system;

#[system(order = Render)]
fn draw_shaft(dug: &mut u32) {
    *dug += 1;
}

fn main() {}

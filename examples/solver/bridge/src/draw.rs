//! Drawing, with macroquad's shapes.

use macroquad::prelude::*;
use phases::{Alpha, group, system};
use solver::{Body, Joint, World};

use crate::game::{Flash, HALF_WIDTH, ROPE};

const WOOD: Color = Color::from_hex(0xb98552);
const INK: Color = Color::from_hex(0x22303f);

group! {
    pub all: [
        backdrop,
        for joint in joints { rope },
        for body in bodies { disc },
        for flash in flashes { ring },
        caption,
    ]
}

/// Pixels to a metre.
fn scale() -> f32 {
    screen_width() / (2.0 * HALF_WIDTH)
}

fn pixel(point: Vec2) -> Vec2 {
    vec2(screen_width() / 2.0, screen_height() - 0.4 * scale()) + vec2(point.x, -point.y) * scale()
}

#[system(order = Render)]
pub fn backdrop() {
    clear_background(Color::from_hex(0xdcecf5));
    let floor = pixel(Vec2::ZERO).y;
    draw_rectangle(0.0, floor, screen_width(), scale(), Color::from_hex(0x6f9f62));
}

/// The more it is stretched, the redder.
#[system(order = Render)]
pub fn rope(joint: &Joint, bodies: &[Body], alpha: Alpha) {
    let [from, to] = joint.ends.map(|end| pixel(bodies[end].shown.blend(alpha)));
    let strain = (joint.stretch(bodies) * 8.0).min(1.0);
    let color = Color::from_vec(INK.to_vec().lerp(RED.to_vec(), strain));
    draw_line(from.x, from.y, to.x, to.y, 0.08 * scale(), color);
}

#[system(order = Render)]
pub fn disc(body: &Body, alpha: Alpha) {
    let (centre, radius) = (pixel(body.shown.blend(alpha)), body.radius * scale());
    if body.is_fixed() {
        let height = pixel(Vec2::ZERO).y - centre.y;
        draw_rectangle(centre.x - radius, centre.y, 2.0 * radius, height, INK.with_alpha(0.35));
    }
    if body.family.is_some_and(|family| family.get() == ROPE) {
        return draw_poly(centre.x, centre.y, 24, radius * 0.85, 0.0, WOOD);
    }
    draw_poly(centre.x, centre.y, 48, radius, 0.0, Color::from_hex(0x3f7fc4));
    let mark = centre + Vec2::from_angle(-body.angle) * radius * 0.6;
    draw_circle(mark.x, mark.y, radius * 0.18, WHITE);
}

#[system(order = Render)]
pub fn ring(flash: &Flash) {
    let (centre, radius) = (pixel(flash.point), (1.2 - flash.life) * 0.4 * scale());
    draw_circle_lines(centre.x, centre.y, radius, 3.0, ORANGE.with_alpha(flash.life));
}

#[system(order = Render)]
pub fn caption(#[state] physics: &World) {
    let (substeps, stretch) = (physics.substeps, 100.0 * physics.stretch());
    draw_text(format!("{substeps} substeps, {stretch:.2}% stretch"), 16.0, 32.0, 30.0, INK);
    draw_text("Up and Down change the substeps. Space drops a ball.", 16.0, 58.0, 22.0, GRAY);
}

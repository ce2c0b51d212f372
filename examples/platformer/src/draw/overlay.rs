//! What is drawn over the world.

use macroquad::prelude::*;
use phases::system;

use super::{INK, Lens, PAPER, Pen, colour};
use crate::game::{Kind, Mode, Score};
use crate::view::View;

fn panel(Rect { x, y, w, h }: Rect) {
    draw_rectangle(x - 8.0, y - 8.0, w + 16.0, h + 16.0, INK.with_alpha(0.72));
}

#[system(order = Minimap)]
pub fn minimap_frame(#[target] lens: &Lens) {
    panel(lens.area);
}

#[system(order = Overlay)]
pub fn score(score: &Score) {
    panel(Rect::new(18.0, 18.0, 372.0, 30.0));
    let pen = Pen { origin: vec2(32.0, 33.0), tile: 1.0 };
    pen.oval([0.0, 0.0, 10.0, 10.0], colour(Kind::Coin));
    draw_text(format!("{}/{}", score.coins, score.all_coins), 52.0, 42.0, 32.0, PAPER);
    for life in 0..5 {
        let color = if life < score.lives { colour(Kind::Enemy) } else { PAPER.with_alpha(0.2) };
        pen.block([122.0 + life as f32 * 24.0, 0.0, 7.0, 7.0], std::f32::consts::FRAC_PI_4, color);
    }
    draw_text(format!("{:5.1} s", score.time.as_secs_f32()), 282.0, 42.0, 32.0, PAPER);
}

#[system(order = Overlay)]
pub fn timing(view: &View) {
    let bottom = screen_height();
    panel(Rect::new(8.0, bottom - 36.0, screen_width() - 16.0, 28.0));
    for (frame, &steps) in view.history.iter().enumerate() {
        let height = 2.0 + f32::from(steps.min(3)) * 8.0;
        draw_rectangle(
            14.0 + frame as f32 * 4.0,
            bottom - 9.0 - height,
            3.0,
            height,
            colour(Kind::Goal),
        );
    }
    let (steps, rate, scale) = (view.history[31], view.rate, view.scale);
    let interpolation = if view.is_stepped { "off" } else { "on" };
    let text = format!(
        "steps this frame: {steps}   [L] {rate} Hz   [I] interpolation {interpolation}   [S] speed {scale}   [P] pause   [N] one step"
    );
    draw_text(text, 160.0, bottom - 16.0, 16.0, PAPER);
}

#[system(order = Overlay)]
pub fn banner(mode: Mode, score: &Score, view: &View) {
    let result = format!(
        "{} of {} coins in {:.1} s",
        score.coins,
        score.all_coins,
        score.time.as_secs_f32()
    );
    let [title, line, hint] = match mode {
        Mode::Menu => ["DUSK RUN", "arrows or A and D to run, space to jump", "press space"],
        Mode::Lost => ["GAME OVER", &result, "space to try again"],
        Mode::Won => ["YOU MADE IT", &result, "space to play again"],
        // Small, so that single steps can be watched.
        Mode::Playing if view.is_paused => ["", "paused", ""],
        Mode::Playing => return,
    };
    let (middle, top) = (screen_width() / 2.0, screen_height() * 0.22);
    panel(if title.is_empty() {
        Rect::new(middle - 60.0, top + 84.0, 120.0, 28.0)
    } else {
        Rect::new(middle - 300.0, top, 600.0, 170.0)
    });
    for (text, y, size, color) in [
        (title, 62.0, 80, colour(Kind::Coin)),
        (line, 106.0, 32, PAPER),
        (hint, 152.0, 32, colour(Kind::Goal)),
    ] {
        draw_text(
            text,
            middle - measure_text(text, None, size, 1.0).width / 2.0,
            top + y,
            f32::from(size),
            color,
        );
    }
}

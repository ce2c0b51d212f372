//! Drawing, with macroquad's shapes.

pub mod backdrop;
pub mod figures;
pub mod menus;
pub mod overlay;

use macroquad::prelude::*;
use phases::group;
use rapier2d::prelude::Vector;

use crate::game::Kind;
use crate::level;

group! {
    pub in_level: {
        phases: [Minimap after Render, Overlay after Minimap],
        systems: [
            figures::entities(lens = target.main),
            overlay::minimap_frame(lens = target.minimap),
            #[order(Minimap)] figures::entities(lens = target.minimap),
            overlay::score,
            overlay::timing,
        ],
    }
}

const INK: Color = Color::from_hex(0x1b1733);
const PAPER: Color = Color::from_hex(0xfff4e0);

fn colour(kind: Kind) -> Color {
    Color::from_hex(match kind {
        Kind::Ground => 0x6fd6a0,
        Kind::Spikes => 0xe8e6f5,
        Kind::Checkpoint | Kind::Goal => 0x5fe0d0,
        Kind::Coin => 0xffd24a,
        Kind::Lift => 0xb9a4ff,
        Kind::Crate => 0xd99559,
        Kind::Enemy => 0xf0566e,
        Kind::Player => 0xfff4e0,
    })
}

fn panel(Rect { x, y, w, h }: Rect) {
    draw_rectangle(x - 8.0, y - 8.0, w + 16.0, h + 16.0, INK.with_alpha(0.72));
}

fn centred_text(text: &str, y: f32, size: u16, color: Color) {
    let left = (screen_width() - measure_text(text, None, size, 1.0).width) / 2.0;
    draw_text(text, left, y, f32::from(size), color);
}

/// The two parts of the window that show the world.
pub struct Canvas {
    pub main: Lens,
    pub minimap: Lens,
}

impl Canvas {
    pub fn fit_window() -> Self {
        let (width, height) = (screen_width(), screen_height());
        let map = vec2(level::SIZE.x, level::SIZE.y) * width * 0.4 / level::SIZE.x;
        Self {
            main: Lens {
                area: Rect::new(0.0, 0.0, width, height),
                tile: height / level::SIZE.y,
                is_detailed: true,
            },
            minimap: Lens {
                area: Rect::new(width - map.x - 18.0, 18.0, map.x, map.y),
                tile: map.y / level::SIZE.y,
                is_detailed: false,
            },
        }
    }
}

/// Shows the full height of the level, and as much of its length as fits.
pub struct Lens {
    area: Rect,
    /// Pixels to a tile.
    tile: f32,
    is_detailed: bool,
}

impl Lens {
    fn aimed_at(&self, centre: Vector) -> Pen {
        let tiles = self.area.w / self.tile;
        let left = (centre.x - tiles / 2.0).min(level::SIZE.x - tiles).max(0.0);
        Pen { origin: vec2(self.area.x - left * self.tile, self.area.bottom()), tile: self.tile }
    }
}

/// Draws in tiles, with y going up.
#[derive(Clone, Copy)]
struct Pen {
    origin: Vec2,
    tile: f32,
}

impl Pen {
    fn pixel(self, x: f32, y: f32) -> Vec2 {
        self.origin + vec2(x, -y) * self.tile
    }

    /// A pen whose origin is at that point.
    fn at(self, point: Vector) -> Self {
        Self { origin: self.pixel(point.x, point.y), ..self }
    }

    /// A rectangle by its centre and half its size.
    fn block(self, [x, y, half_width, half_height]: [f32; 4], angle: f32, color: Color) {
        let (centre, size) = (self.pixel(x, y), vec2(half_width, half_height) * 2.0 * self.tile);
        draw_rectangle_ex(
            centre.x,
            centre.y,
            size.x,
            size.y,
            DrawRectangleParams { offset: Vec2::splat(0.5), rotation: -angle, color },
        );
    }

    fn oval(self, [x, y, half_width, half_height]: [f32; 4], color: Color) {
        let centre = self.pixel(x, y);
        draw_ellipse(
            centre.x,
            centre.y,
            half_width * self.tile,
            half_height * self.tile,
            0.0,
            color,
        );
    }

    fn triangle(self, corners: [(f32, f32); 3], color: Color) {
        let [a, b, c] = corners.map(|(x, y)| self.pixel(x, y));
        draw_triangle(a, b, c, color);
    }
}

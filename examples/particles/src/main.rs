//! A fountain of as many particles as the machine can hold at 60 frames a second.
//! `fountain.rs` has the systems and the schedules.

mod demo;
mod fountain;

use clap::Parser;
use demo::Demo;
use fountain::{HEIGHT, WIDTH};
use macroquad::prelude::*;

/// Space switches between the fused and the unfused schedule, and Escape quits. Build with --release.
#[derive(Parser)]
struct Options {
    /// Run each schedule for some seconds with no display, and print both times
    #[arg(long)]
    headless: bool,
    /// Keep to this many particles, rounded up to whole chunks
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=demo::MOST as i64))]
    count: Option<u32>,
}

/// From night blue through orange to white.
fn glow(density: u8) -> [u8; 4] {
    let heat = f32::from(density).sqrt() * 0.22;
    let channel = |dark: f32, gain: f32| ((dark + heat * gain).min(1.0) * 255.0) as u8;
    [channel(0.03, 1.3), channel(0.03, 0.6), channel(0.09, 0.25), 255]
}

async fn show(mut demo: Demo) {
    let palette: Vec<[u8; 4]> = (0..=u8::MAX).map(glow).collect();
    let mut image = Image::gen_image_color(WIDTH as u16, HEIGHT as u16, BLACK);
    let texture = Texture2D::from_image(&image);
    while !is_key_pressed(KeyCode::Escape) {
        demo.is_unfused ^= is_key_pressed(KeyCode::Space);
        demo.frame();
        for (pixel, &density) in image.get_image_data_mut().iter_mut().zip(&demo.density) {
            *pixel = palette[usize::from(density)];
        }
        texture.update(&image);
        let dest_size = Some(vec2(screen_width(), screen_height()));
        draw_texture_ex(
            &texture,
            0.0,
            0.0,
            WHITE,
            DrawTextureParams { dest_size, flip_y: true, ..Default::default() },
        );
        let mode = if demo.is_unfused { "not fused" } else { "fused" };
        draw_text(format!("{demo}"), 16.0, 28.0, 24.0, WHITE);
        draw_text(
            format!("running {mode} at {} fps; space switches", get_fps()),
            16.0,
            54.0,
            24.0,
            GRAY,
        );
        next_frame().await;
    }
    println!("{demo}");
}

fn main() {
    let options = Options::parse();
    let mut demo = Demo::new(options.count.map(|count| count as usize));
    if options.headless {
        (0..400).for_each(|_| demo.frame());
        demo.is_unfused = true;
        (0..60).for_each(|_| demo.frame());
        println!("{demo}");
    } else if cfg!(target_os = "linux")
        && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty())
    {
        eprintln!("error: there is no display to open a window on; run with `--headless`");
        std::process::exit(1);
    } else {
        let conf = Conf {
            window_title: "Fountain".into(),
            window_width: WIDTH as i32,
            window_height: HEIGHT as i32,
            ..Conf::default()
        };
        macroquad::Window::from_config(conf, show(demo));
    }
}

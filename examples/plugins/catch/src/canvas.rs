//! A grid of characters, with y going up from the ground at -1.

use std::fmt;

use sparks::Surface;

pub struct Canvas([[char; 40]; 9]);

impl Canvas {
    pub fn new() -> Self {
        let mut rows = [[' '; 40]; 9];
        rows[0].fill('_');
        Self(rows)
    }

    pub fn write(&mut self, x: f32, y: f32, text: &str) {
        for (offset, letter) in
            text.chars().enumerate().filter(|(_, letter)| y >= 0.0 || *letter != ' ')
        {
            self.plot(x + offset as f32, y, letter);
        }
    }
}

impl Surface for Canvas {
    fn plot(&mut self, x: f32, y: f32, letter: char) {
        if let Some(cell) =
            self.0.get_mut((y + 1.5) as usize).and_then(|row| row.get_mut(x.round() as usize))
        {
            *cell = letter;
        }
    }
}

impl fmt::Display for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().rev().try_for_each(|row| writeln!(f, "{}", String::from_iter(row).trim_end()))
    }
}

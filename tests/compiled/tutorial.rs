//! Builds each stage of the tutorial as the page has it, and plays it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::programs::expect_success;
use crate::{DEFAULT, code_block, read};

/// More lines than any stage prints before what a test waits for.
const MOST_LINES: usize = 5_000;

fn section(number: u32) -> String {
    let page = read("docs/tutorial.md");
    page.split_once(&format!("\n## {number}. ")).unwrap().1.to_owned()
}

fn program(number: u32) -> String {
    code_block(&section(number), "rust,no_run").to_owned()
}

struct Player {
    game: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Player {
    fn start(stage: u32) -> Self {
        let name = format!("tutorial_{stage}");
        let mut command = DEFAULT.program(&name, &program(stage), &[]);
        let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(game.stdout.take().unwrap()).lines();
        Self { game, lines }
    }

    fn press_enter(&mut self) {
        writeln!(self.game.stdin.as_mut().unwrap()).unwrap();
    }

    fn wait_for(&mut self, text: &str) {
        let mut lines = self.lines.by_ref().take(MOST_LINES);
        assert!(lines.any(|line| line.unwrap().contains(text)), "the game never showed {text:?}");
    }

    /// Closes the input, and returns the ball's row in each frame from here on.
    fn watch_to_the_end(mut self) -> Vec<usize> {
        drop(self.game.stdin.take());
        let lines: Vec<String> = self.lines.take(MOST_LINES).map(Result::unwrap).collect();
        assert!(self.game.wait().unwrap().success());
        let row = |frame: &[String]| frame.iter().rev().position(|line| line.ends_with("| o |"));
        lines.chunks(12).filter_map(row).collect()
    }
}

#[test]
fn in_the_first_stage_the_ball_falls_to_the_ground() {
    let rows = Player::start(1).watch_to_the_end();
    assert_eq!(rows[0], 8);
    assert!(rows.is_sorted_by(|earlier, later| earlier >= later), "{rows:?}");
    assert!(rows.last() <= Some(&2), "{rows:?}");
}

#[test]
fn the_first_stages_mistake_gives_the_error_that_is_shown() {
    let mistaken = program(1).replace("fn draw_ball(height: f32", "fn draw_ball(height: &mut f32");
    let messages = DEFAULT.check("tutorial_mistake", &mistaken).unwrap_err();
    assert!(messages.starts_with(code_block(&section(1), "text").trim_end()), "{messages}");
}

#[test]
fn in_the_second_stage_enter_kicks_the_ball_up() {
    let mut player = Player::start(2);
    player.press_enter();
    let rows = player.watch_to_the_end();
    assert!(!rows.is_sorted_by(|earlier, later| earlier >= later), "{rows:?}");
}

#[test]
fn the_third_stage_goes_from_the_menu_to_the_level_and_back() {
    let mut player = Player::start(3);
    player.wait_for("Keep the ball in the air.");
    player.press_enter();
    player.wait_for("| o |");
    player.wait_for("The ball is out.");
    assert!(player.watch_to_the_end().is_empty());
}

#[test]
fn the_fourth_stages_tests_pass() {
    let source = program(3) + code_block(&section(4), "rust");
    let out = expect_success(&mut DEFAULT.program("tutorial_4", &source, &["--test"])).stdout;
    assert!(out.contains("2 passed; 0 failed"), "{out}");
}

//! A game of breakout that plays itself: animated on a terminal, and a few frames when piped.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use phases::{Runner, Time, schedule, system};

const WIDTH: usize = 42;
const HEIGHT: usize = 16;
const BRICK_WIDTH: usize = 7;
const FIRST_BRICK_ROW: usize = 2;
const PADDLE_REACH: f32 = 3.5;
const PADDLE_SPEED: f32 = 70.0;
const FLOOR: f32 = HEIGHT as f32 - 1.0;

type Bricks = [[bool; WIDTH / BRICK_WIDTH]; 3];
/// The rows of a frame, in characters.
type Screen = [[char; WIDTH]; HEIGHT];

#[derive(Clone, Copy)]
struct Ball {
    x: f32,
    y: f32,
    dx: f32,
    dy: f32,
}

const SERVE: Ball = Ball { x: 9.0, y: 11.0, dx: 24.0, dy: -24.0 };

struct Game {
    ball: Ball,
    paddle: f32,
    /// Where the player wants the paddle.
    stick: f32,
    bricks: Bricks,
    lives: u32,
}

impl Game {
    const NEW: Self = Self {
        ball: SERVE,
        paddle: 21.0,
        stick: 21.0,
        bricks: [[true; WIDTH / BRICK_WIDTH]; 3],
        lives: 3,
    };

    fn bricks_left(&self) -> usize {
        self.bricks.as_flattened().iter().filter(|&&standing| standing).count()
    }

    fn is_over(&self) -> bool {
        self.bricks_left() == 0 || self.lives == 0
    }
}

// The list is in no useful order. Each system's attribute puts it in its place.
schedule! {
    struct GameLoop {
        state: Game,
        target: Screen,
        rate: 120,
        systems: [draw, hit_walls, move_ball, hit_bricks, play, hit_paddle, move_paddle],
    }
}

/// The scripted player, who meets the ball off centre to send it towards a brick.
#[system(order = Input)]
fn play(stick: &mut f32, ball: Ball, bricks: &Bricks) {
    let column = bricks.iter().rev().find_map(|row| row.iter().position(|&standing| standing));
    let goal = (column.unwrap_or(0) as f32 + 0.5) * BRICK_WIDTH as f32;
    let landing = ball.x + ball.dx * (FLOOR - ball.y).min(3.0) / ball.dy.abs();
    *stick = landing - ((goal - landing) / 8.0).clamp(-2.0, 2.0);
}

#[system(order = Movement)]
fn move_paddle(paddle: &mut f32, stick: f32, time: Time) {
    let most = PADDLE_SPEED * time.delta_secs();
    *paddle = (*paddle + (stick - *paddle).clamp(-most, most))
        .clamp(PADDLE_REACH, WIDTH as f32 - PADDLE_REACH);
}

#[system(order = Movement)]
fn move_ball(ball: &mut Ball, time: Time) {
    ball.x += ball.dx * time.delta_secs();
    ball.y += ball.dy * time.delta_secs();
}

#[system(order = Collision)]
fn hit_walls(ball: &mut Ball) {
    let inside = ball.x.clamp(0.0, WIDTH as f32 - 0.01);
    if inside != ball.x {
        (ball.x, ball.dx) = (inside, -ball.dx);
    }
    if ball.y < 0.0 {
        (ball.y, ball.dy) = (0.0, -ball.dy);
    }
}

#[system(order = Collision)]
fn hit_bricks(ball: &mut Ball, bricks: &mut Bricks) {
    let row = (ball.y as usize).checked_sub(FIRST_BRICK_ROW).and_then(|row| bricks.get_mut(row));
    if row.is_some_and(|row| std::mem::take(&mut row[ball.x as usize / BRICK_WIDTH])) {
        ball.dy = -ball.dy;
    }
}

#[system(order = Collision)]
fn hit_paddle(ball: &mut Ball, paddle: f32, lives: &mut u32) {
    if ball.y < FLOOR {
        return;
    }
    let offset = ball.x - paddle;
    if offset.abs() <= PADDLE_REACH + 0.5 {
        *ball = Ball { y: FLOOR - 0.01, dx: offset * 16.0, dy: -ball.dy, ..*ball };
    } else {
        (*ball, *lives) = (SERVE, lives.saturating_sub(1));
    }
}

#[system(order = Render)]
fn draw(ball: Ball, paddle: f32, bricks: &Bricks, #[target] screen: &mut Screen) {
    *screen = [[' '; WIDTH]; HEIGHT];
    for (row, line) in bricks.iter().zip(&mut screen[FIRST_BRICK_ROW..]) {
        for (_, cells) in
            row.iter().zip(line.chunks_mut(BRICK_WIDTH)).filter(|(standing, _)| **standing)
        {
            cells.copy_from_slice(&['[', '#', '#', '#', '#', '#', ']']);
        }
    }
    screen[HEIGHT - 1][(paddle - PADDLE_REACH) as usize..(paddle + PADDLE_REACH) as usize]
        .fill('=');
    screen[ball.y as usize][ball.x as usize] = 'o';
}

fn show(out: &mut impl Write, screen: &Screen, game: &Game) -> io::Result<()> {
    let mut text = format!("+{}+\n", "-".repeat(WIDTH));
    for line in screen {
        text.extend(['|'].iter().chain(line).chain(&['|', '\n']));
    }
    writeln!(out, "{text} bricks {:<2}  lives {}", game.bricks_left(), game.lives)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut game, mut game_loop, mut screen) =
        (Game::NEW, GameLoop::new(), [[' '; WIDTH]; HEIGHT]);
    let (animate, mut out, mut frames) = (io::stdout().is_terminal(), io::stdout().lock(), 0_u32);
    let mut frame = |elapsed: Duration| {
        game_loop.frame(&mut game, &mut screen, elapsed);
        let is_last = game.is_over() || game_loop.clock().steps() > 120 * 60;
        // On a terminal, go back up over the last frame.
        let rewind =
            if animate && frames > 0 { format!("\x1b[{}A", HEIGHT + 2) } else { String::new() };
        let shown = if animate || is_last || frames % 240 == 0 {
            write!(out, "{rewind}").and_then(|()| show(&mut out, &screen, &game))
        } else {
            Ok(())
        };
        frames += 1;
        if is_last || shown.is_err() {
            ControlFlow::Break(shown)
        } else {
            ControlFlow::Continue(())
        }
    };
    let shown = if animate {
        Runner::new(60)?.run(frame)
    } else {
        loop {
            if let ControlFlow::Break(shown) = frame(Duration::from_secs(1) / 60) {
                break shown;
            }
        }
    };
    let seconds = game_loop.clock().steps() as f32 / 120.0;
    let result = if game.bricks_left() == 0 { "Won" } else { "Lost" };
    match shown.and_then(|()| writeln!(out, "{result} after {seconds:.1} s.")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

#[test]
fn the_script_wins_and_the_ball_is_never_drawn_in_a_wall() {
    for fps in [30, 60, 144] {
        let (mut game, mut game_loop, mut screen) =
            (Game::NEW, GameLoop::new(), [[' '; WIDTH]; HEIGHT]);
        while !game.is_over() && game_loop.clock().steps() < 120 * 40 {
            game_loop.frame(&mut game, &mut screen, Duration::from_secs(1) / fps);
            assert!(
                (0.0..WIDTH as f32).contains(&game.ball.x) && (0.0..FLOOR).contains(&game.ball.y)
            );
        }
        assert_eq!(game.bricks_left(), 0, "at {fps} fps");
    }
}

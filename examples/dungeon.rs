//! A turn-based dungeon. Type keys and press Enter: `w`, `a`, `s` and `d` move or attack, and `.`
//! waits. Keys can also be piped in, and with an empty pipe it plays itself:
//!
//! ```sh
//! cargo run --example dungeon --features hecs </dev/null
//! ```
//!
//! It shows scenes inside a scene, systems that are objects, and a command buffer that is flushed
//! twice in a turn.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use hecs::{CommandBuffer, Entity, World};
use phases::{EventWriter, Events, schedule, system};

const FLOORS: [&str; 2] = [
    "###########\n\
     #@..#..r..#\n\
     #...#.###.#\n\
     #.r....#>.#\n\
     ###########",
    "###########\n\
     #@...r...##\n\
     #.#######.#\n\
     #..r..r..>#\n\
     ###########",
];
/// Keys that win the game.
const SCRIPT: &str = ". ssddddwwdddddssa ssddddddddddd";

schedule! {
    struct GameLoop {
        state: Game,
        target: String,
        observe: true,
        systems: [
            #[next(state.next_scene)]
            match state.scene {
                Scene::Title => { #[order(PhysicsUpdate)] begin, draw_title },
                Scene::Floor(Floor { depth, map, entities, turn, next_turn }) => {
                    enter { populate },
                    #[next(next_turn)]
                    match turn {
                        // What the first flush removes drops its gold, and the second adds that.
                        #[order(PhysicsUpdate)]
                        Turn::Hero => { Hero::act, Entities::flush, drop_gold, #[again] Entities::flush },
                        Turn::Monsters => { hunt, exit { Hero::check_health } },
                    },
                    draw_floor,
                },
                Scene::Ending(ending) => { draw_ending },
            },
            Journal,
        ],
    }
}

#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Game {
    scene: Scene,
    next_scene: Option<Scene>,
    /// Typed and not yet used. A turn takes one.
    keys: VecDeque<char>,
    hero: Hero,
    deaths: Events<Position>,
    news: Events<String>,
    journal: Journal,
}

impl Game {
    fn new() -> Self {
        Self {
            scene: Scene::Title,
            next_scene: None,
            keys: VecDeque::new(),
            hero: Hero { at: Position::default(), health: 5, gold: 0 },
            deaths: Events::new(),
            news: Events::new(),
            journal: Journal::default(),
        }
    }
}

#[expect(clippy::large_enum_variant, reason = "there is one scene at a time")]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
enum Scene {
    Title,
    Floor(Floor),
    Ending(String),
}

#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Floor {
    depth: usize,
    map: Map,
    entities: Entities,
    turn: Turn,
    next_turn: Option<Turn>,
}

#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
enum Turn {
    Hero,
    Monsters,
}

impl Scene {
    fn floor(depth: usize) -> Self {
        let Some(text) = FLOORS.get(depth) else { return Self::Ending("You escape".into()) };
        Self::Floor(Floor {
            depth,
            map: Map(text.lines().map(|row| row.chars().collect()).collect()),
            entities: Entities::default(),
            turn: Turn::Hero,
            next_turn: None,
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Position {
    x: usize,
    y: usize,
}

impl Position {
    /// The map's edge is all wall, so no step leaves it.
    fn after(self, key: char) -> Self {
        match key {
            'w' => Self { y: self.y - 1, ..self },
            's' => Self { y: self.y + 1, ..self },
            'a' => Self { x: self.x - 1, ..self },
            'd' => Self { x: self.x + 1, ..self },
            _ => self,
        }
    }

    fn distance(self, other: Self) -> usize {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }
}

#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Map(Vec<Vec<char>>);

impl Map {
    fn tile(&self, at: Position) -> char {
        self.0[at.y][at.x]
    }
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
enum Kind {
    Rat,
    Gold,
}

#[derive(Default)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Entities {
    #[cfg_attr(test, serde(with = "tests::saved_world"))]
    world: World,
    /// Every turn leaves it empty.
    #[cfg_attr(test, serde(skip))]
    commands: CommandBuffer,
}

#[system]
impl Entities {
    #[system]
    fn flush(&mut self) {
        self.commands.run_on(&mut self.world);
    }

    fn find(&self, wanted: Kind, at: Position) -> Option<Entity> {
        let mut all = self.world.query::<(Entity, &Kind, &Position)>();
        let found = all.iter().find(|&(_, &kind, &position)| kind == wanted && position == at);
        found.map(|(entity, ..)| entity)
    }
}

#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Hero {
    at: Position,
    health: u32,
    gold: u32,
}

#[system]
impl Hero {
    #[system]
    fn act(
        &mut self,
        keys: &mut VecDeque<char>,
        depth: usize,
        map: &Map,
        entities: &mut Entities,
        deaths: EventWriter<Position>,
        news: EventWriter<String>,
        next_turn: &mut Option<Turn>,
        next_scene: &mut Option<Scene>,
    ) {
        let Some(key) = keys.pop_front() else { return };
        let goal = self.at.after(key);
        if let Some(rat) = entities.find(Kind::Rat, goal) {
            entities.commands.despawn(rat);
            deaths.send(goal);
            news.send("You slay a rat.".into());
        } else if map.tile(goal) != '#' {
            self.at = goal;
        }
        if let Some(gold) = entities.find(Kind::Gold, self.at) {
            entities.commands.despawn(gold);
            self.gold += 1;
        }
        if map.tile(self.at) == '>' {
            *next_scene = Some(Scene::floor(depth + 1));
        } else {
            *next_turn = Some(Turn::Monsters);
        }
    }

    #[system]
    fn check_health(&self, next_scene: &mut Option<Scene>) {
        if self.health == 0 {
            *next_scene = Some(Scene::Ending("The rats win".into()));
        }
    }
}

/// The last few things that happened.
#[derive(Default)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
struct Journal(VecDeque<String>);

#[system]
impl Journal {
    #[system(order = PostPhysicsUpdate)]
    fn note(&mut self, #[each(news)] line: String) {
        if self.0.len() == 3 {
            self.0.pop_front();
        }
        self.0.push_back(line);
    }

    #[system(order = Render)]
    fn draw(&self, #[target] screen: &mut String) {
        screen.extend(self.0.iter().flat_map(|line| [line, "\n"]));
    }
}

#[system]
fn begin(keys: &mut VecDeque<char>, next_scene: &mut Option<Scene>) {
    if keys.pop_front().is_some() {
        *next_scene = Some(Scene::floor(0));
    }
}

/// Turns the letters of the map into entities, and leaves the floor under them.
#[system]
fn populate(map: &mut Map, entities: &mut Entities, hero: &mut Hero) {
    for (y, row) in map.0.iter_mut().enumerate() {
        for (x, tile) in row.iter_mut().enumerate() {
            match tile {
                '@' => hero.at = Position { x, y },
                'r' => _ = entities.world.spawn((Kind::Rat, Position { x, y })),
                _ => continue,
            }
            *tile = '.';
        }
    }
}

#[system]
fn drop_gold(#[each(deaths)] at: Position, entities: &mut Entities) {
    entities.commands.spawn((Kind::Gold, at));
}

/// A rat bites a hero beside it, and comes closer to one who is near.
#[system(order = Movement)]
fn hunt(
    map: &Map,
    entities: &mut Entities,
    hero: &mut Hero,
    news: EventWriter<String>,
    next_turn: &mut Option<Turn>,
) {
    let all = entities.world.query_mut::<(&Kind, &mut Position)>();
    let mut rats: Vec<&mut Position> =
        all.into_iter().filter(|(kind, _)| **kind == Kind::Rat).map(|(_, at)| at).collect();
    for number in 0..rats.len() {
        let at = *rats[number];
        let is_free =
            |goal: &Position| map.tile(*goal) != '#' && rats.iter().all(|rat| **rat != *goal);
        let steps = "wasd".chars().map(|key| at.after(key)).filter(is_free);
        match steps.min_by_key(|goal| goal.distance(hero.at)) {
            Some(goal) if goal == hero.at => {
                hero.health = hero.health.saturating_sub(1);
                news.send("A rat bites you.".into());
            }
            Some(goal) if goal.distance(hero.at) < 3 => *rats[number] = goal,
            _ => {}
        }
    }
    *next_turn = Some(Turn::Hero);
}

#[system(order = Render)]
fn draw_title(#[target] screen: &mut String) {
    *screen += "THE CELLAR\nFind the stairs, `>`. Type any key and Enter to begin.\n";
}

#[system(order = Render)]
fn draw_floor(
    depth: usize,
    map: &Map,
    #[from(entities.world)] world: phases::WorldView,
    hero: &Hero,
    #[target] screen: &mut String,
) {
    let mut tiles = map.0.clone();
    for (kind, at) in world.query::<(&Kind, &Position)>().iter() {
        if tiles[at.y][at.x] != 'r' {
            tiles[at.y][at.x] = if *kind == Kind::Rat { 'r' } else { '$' };
        }
    }
    tiles[hero.at.y][hero.at.x] = '@';
    screen.extend(tiles.into_iter().flat_map(|row| row.into_iter().chain(['\n'])));
    *screen += &format!("floor {}  health {}  gold {}\n", depth + 1, hero.health, hero.gold);
}

#[system(order = Render)]
fn draw_ending(ending: &str, hero: &Hero, #[target] screen: &mut String) {
    *screen += &format!("{ending}. You found {} gold.\n", hero.gold);
}

/// Plays each line of keys, and shows the screen after it, until the game or the input ends.
fn play(lines: impl Iterator<Item = String>, mut show: impl FnMut(&str)) {
    let mut game = Game::new();
    let mut game_loop = GameLoop::new();
    for line in [String::new()].into_iter().chain(lines) {
        game.keys.extend(line.chars().filter(|key| !key.is_whitespace()));
        // One step is the hero's turn, and then the monsters'.
        for _ in 0..game.keys.len().max(1) {
            game_loop.tick(&mut game);
        }
        let mut screen = String::new();
        game_loop.render(&game, &mut screen);
        show(&screen);
        if matches!(game.scene, Scene::Ending(_)) {
            return;
        }
    }
}

fn main() {
    let is_piped = !io::stdin().is_terminal();
    let mut lines = io::stdin().lines().map_while(Result::ok).peekable();
    let show = |screen: &str| println!("{screen}");
    if is_piped && lines.peek().is_none() {
        play(SCRIPT.split(' ').map(String::from), show);
    } else {
        play(lines, show);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use phases_debug::{Recorder, check};

    use super::*;

    /// No entity is known by its id between two turns, so only their order is kept.
    pub mod saved_world {
        use serde::{Deserialize, Deserializer, Serializer};

        use super::*;

        pub fn serialize<S: Serializer>(world: &World, to: S) -> Result<S::Ok, S::Error> {
            to.collect_seq(&mut world.query::<(&Kind, &Position)>())
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<World, D::Error> {
            Vec::<(Kind, Position)>::deserialize(from).map(World::from_iter)
        }
    }

    fn scripted_game() -> (Game, GameLoop) {
        let mut game = Game::new();
        game.keys.extend(SCRIPT.chars().filter(|key| !key.is_whitespace()));
        (game, GameLoop::new())
    }

    #[test]
    fn it_passes_the_four_checks() -> Result<(), check::Failure> {
        let frame =
            |(game, game_loop): &mut (Game, GameLoop), elapsed, recorder: &mut Recorder<Game>| {
                game_loop.frame_with(game, &mut String::new(), elapsed, recorder);
            };
        let play = |recorder: &mut Recorder<Game>, frames: check::Frames| {
            let mut all = scripted_game();
            frames.for_each(|elapsed| frame(&mut all, elapsed, recorder));
            assert!(matches!(all.0.scene, Scene::Ending(how) if how == "You escape"));
        };
        let (recorder, length) = (Recorder::new(), Duration::from_secs(1));
        check::deterministic(&recorder, length, play)?;
        check::frame_rate_independent(&recorder, length, play)?;
        check::rendering_changes_nothing(&recorder, length, play)?;
        let load = |text: &String| serde_json::from_str(text);
        check::survives_saving(&recorder, length, scripted_game, frame, serde_json::to_string, load)
    }

    fn last_screen(keys: &str) -> String {
        let mut last = String::new();
        play([keys.to_owned()].into_iter(), |screen| last = screen.to_owned());
        last
    }

    #[test]
    fn the_script_wins() {
        assert!(last_screen(SCRIPT).starts_with("You escape."), "{}", last_screen(SCRIPT));
    }

    #[test]
    fn a_rat_is_gone_and_its_gold_there_in_the_turn_that_slays_it() {
        let screen = last_screen(".ssw");
        assert!(screen.contains("#$..#.###.#\n#@.....#>.#"), "{screen}");
    }

    #[test]
    fn a_hero_who_only_waits_is_eaten() {
        assert!(last_screen(".s.......").starts_with("The rats win."));
    }
}

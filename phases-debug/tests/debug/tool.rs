use std::process::{Command, Stdio};

use crate::{arena, recording_of};

/// The exit code, the output and the messages.
fn tool(arguments: &str) -> (i32, String, String) {
    tool_with(arguments, Stdio::piped)
}

fn tool_with(arguments: &str, pipe: fn() -> Stdio) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    arena::usual().save(file("usual")).unwrap();
    arena::windy().save(file("windy")).unwrap();
    arena::usual().until_step(0).save(file("empty")).unwrap();
    arena::play(Default::default(), arena::Game::new(), 3, 200).save(file("early")).unwrap();
    recording_of([[1, 2]; 4]).save(file("idle")).unwrap();
    recording_of([[2, 1]; 4]).save(file("swapped")).unwrap();
    let whole = std::fs::read(file("usual")).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() - 6] ^= 1;
    let mut later = whole.clone();
    later[17] = 9;
    for (name, bytes) in
        [("short", &whole[..100]), ("damaged", &damaged), ("later", &later), ("text", b"{}")]
    {
        std::fs::write(file(name), bytes).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_phases-debug"));
    command.stdout(pipe()).stderr(pipe());
    let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, messages] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, messages)
}

#[test]
fn each_command_answers_its_question() {
    for (arguments, code, expected) in [
        ("--help", 0, "Exit codes:"),
        ("info usual", 0, "frames 0 to 4, with steps 0 to 9\n40 runs of systems\n"),
        (
            "changes usual player.hp --from 2",
            0,
            "frame 3, step 7, OnCollision, hurt: player.hp 2 -> 1\n",
        ),
        ("changes usual player.name", 1, ""),
        ("diff usual usual", 0, "no difference in 10 steps\n"),
        (
            "diff usual windy",
            1,
            "step 4, Movement, approach: enemies[1].x is 6.5 here and 6.75 there\n",
        ),
        ("diff usual windy --until 4", 0, "no difference in 4 steps\n"),
        ("diff usual windy --ignore enemies[*].x", 0, "no difference in 10 steps\n"),
        (
            "frame usual 0 --most 1",
            0,
            "       enemies[0].x 1.0 -> 0.5\n       and 2 more\n  1  step 0, Collision, strike (",
        ),
        (
            "state usual 0 --after 2 --path player",
            0,
            "after step 0, OnCollision, hurt\nplayer.name = \"Ann\"\nplayer.hp = 3\n",
        ),
        (
            "state usual 0 --after hurt --path player.hp",
            0,
            "after step 1, OnCollision, hurt\nplayer.hp = 2\n",
        ),
        ("diff usual early --until 5", 0, "no difference in 5 steps\n"),
        ("diff idle swapped", 1, "mark it as unordered"),
        ("diff idle swapped --unordered .", 0, "no difference in 4 steps\n"),
        ("state idle 3", 0, "after frame 3, in which nothing ran\n[0] = 1\n"),
        ("slowest usual --count 1", 0, "  approach\n"),
        ("trace usual --plot camera", 0, "\"name\":\"camera\""),
    ] {
        let (found_code, out, messages) = tool(arguments);
        assert!(
            found_code == code && out.contains(expected),
            "{arguments}: {found_code}\n{out}{messages}"
        );
    }
}

#[test]
fn bad_input_is_exit_code_2_and_a_message() {
    for (arguments, expected) in [
        ("info nothing", "could not load nothing: "),
        ("info text", "this is not a recording"),
        ("info short", "could not load short: the recording is cut short"),
        ("info damaged", "the recording is damaged"),
        ("info later", "format version 9"),
        ("info usual --max-size 0", "raise --max-size"),
        ("changes usual player.hitpoints", "the state never has \"player.hitpoints\""),
        ("trace usual --plot hp", "the state never has"),
        ("frame usual 5", "there is no frame 5; the recording has frames 0 to 4"),
        ("state usual 0 --after fly", "has no such run"),
        ("diff usual empty", "nothing in common"),
        ("diff usual early", "only 6 steps could be compared"),
        ("diff usual usual --until 11", "only 10 steps could be compared"),
        ("changes usual enemies[*].y --from 3 --to 3", "the state never has"),
        ("blame usual", "unrecognized subcommand"),
    ] {
        let (code, out, messages) = tool(arguments);
        assert!(
            code == 2 && out.is_empty() && messages.contains(expected),
            "{arguments}: {code}\n{messages}"
        );
    }
}

#[test]
fn the_exit_code_is_the_same_if_nobody_reads_the_output() {
    let closed = || std::io::pipe().unwrap().1.into();
    for (arguments, code) in [
        ("diff usual windy", 1),
        ("diff usual usual", 0),
        ("changes usual enemies", 0),
        ("changes usual player.name", 1),
        ("trace usual", 0),
        ("info nothing", 2),
    ] {
        assert_eq!(tool_with(arguments, closed).0, code, "{arguments}");
    }
}

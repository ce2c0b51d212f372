//! The server as a process.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

#[test]
fn it_saves_when_it_is_told_to_stop() {
    for signal in ["TERM", "INT"] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("rooms.json");
        let mut server = Command::new(env!("CARGO_BIN_EXE_server"));
        let mut server = server.arg("--save").arg(&file).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let mut text = String::new();
        output.read_line(&mut text).unwrap();

        let kill = format!("kill -{signal} {}", server.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        output.read_to_string(&mut text).unwrap();
        assert!(server.wait().unwrap().success() && file.exists(), "{signal}");
        assert!(!text.contains("sailor"), "the scripts came to their end: {text}");
    }
}

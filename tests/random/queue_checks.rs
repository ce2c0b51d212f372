//! A queue that is read or drained stays bounded in a pause.

use crate::batch::Case;
use crate::script::LAST_PAUSE;
use crate::shared::Way;
use crate::spec::ParamKind;
use crate::{CASES, source};

/// The lengths of the queues before each frame of the last pause that follows a successful one.
fn lengths_in_last_pause(case: &Case) -> Vec<Vec<usize>> {
    let trace = case.trace(Way::Unfused);
    let start = trace.iter().rposition(|line| line == "Clock(Pause)").unwrap_or(0);
    let frames = trace[start..].split(|line| line == "Send(0, 1)").skip(1);
    let successful = frames.filter(|lines| lines.iter().any(|line| line.ends_with(" dropped")));
    let lengths = successful.map(|lines| {
        let list = lines.last().unwrap().split(['[', ']']).nth(3).unwrap();
        list.split(", ").map(|length| length.parse().unwrap()).collect()
    });
    lengths.collect()
}

#[test]
fn no_queue_grows_with_the_length_of_a_pause() {
    let mut checked = 0;
    for case in CASES.iter() {
        let mut params = case.spec.systems.iter().flat_map(|system| &system.params);
        let lengths = lengths_in_last_pause(case);
        if lengths.len() < LAST_PAUSE || params.any(|param| param.kind == ParamKind::Clock) {
            continue;
        }
        // What a frame sends after a reader has run waits for the next frame.
        let (early, late) = lengths.split_at(LAST_PAUSE / 4);
        let most = |frames: &[Vec<usize>], queue: usize| {
            frames.iter().map(|lengths| lengths[queue]).max().unwrap()
        };
        for queue in 0..early[0].len() {
            let growth = most(late, queue).saturating_sub(most(early, queue));
            assert!(growth < LAST_PAUSE / 2, "{lengths:?} in\n{}", source::module(&case.spec));
        }
        checked += 1;
    }
    assert!(checked > 50, "{checked}");
}

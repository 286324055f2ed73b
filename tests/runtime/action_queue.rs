use endless_terrain::runtime::{Action, ActionQueue, ActionState, Handover, Progress};
use serde::{Deserialize, Serialize};
use wasm_bindgen_test::wasm_bindgen_test;

/// Writes `(` when it starts, its letter on each tick, and `!` if it is aborted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Write(char, u32);

impl Action<String> for Write {
    fn start(&mut self, text: &mut String) {
        text.push('(');
    }

    fn tick(&mut self, text: &mut String) -> Progress {
        text.push(self.0);
        self.1 -= 1;
        if self.1 == 0 { Progress::Done } else { Progress::Running }
    }

    fn abort(&mut self, text: &mut String) {
        text.push('!');
    }
}

fn ticks(queue: &mut ActionQueue<Write>, count: usize) -> Vec<String> {
    let tick = |_| {
        let mut text = String::new();
        queue.tick(&mut text);
        text
    };
    (0..count).map(tick).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn the_next_action_starts_in_the_same_tick_or_the_next() {
    for (handover, expected) in
        [(Handover::SameTick, ["(a", "a(b(c", "c", "", ""]), (Handover::NextTick, ["(a", "a", "(b", "(c", "c"])]
    {
        let mut queue = ActionQueue::with_handover(handover);
        for action in [Write('a', 2), Write('b', 1), Write('c', 2)] {
            queue.push(action);
        }
        assert_eq!(ticks(&mut queue, 5), expected);
        assert!(queue.is_empty());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn actions_go_from_waiting_to_running_to_done() {
    use ActionState::*;
    let mut queue = ActionQueue::new();
    let ids = [queue.push(Write('a', 2)), queue.push(Write('b', 2))];
    for expected in [[Waiting, Waiting], [Running, Waiting], [Done, Running], [Done, Done]] {
        assert_eq!(ids.map(|id| queue.state(id)), expected);
        assert_eq!(queue.running().is_some(), expected.contains(&Running));
        ticks(&mut queue, 1);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn pause_skip_and_cancel() {
    let (mut queue, mut text) = (ActionQueue::new(), String::new());
    let ids = ['a', 'b', 'c', 'd'].map(|letter| queue.push(Write(letter, 9)));
    queue.tick(&mut text);
    queue.pause();
    queue.tick(&mut text);
    queue.resume();
    queue.tick(&mut text);
    assert_eq!(queue.cancel(ids[1], &mut text), Some(Write('b', 9)));
    assert_eq!(queue.cancel(ids[1], &mut text), None);
    assert_eq!(queue.skip(&mut text), Some(Write('a', 7)));
    queue.tick(&mut text);
    queue.cancel_all(&mut text);
    queue.tick(&mut text);
    assert_eq!(text, "(aa!(c!", "only started actions are aborted");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_snapshot_carries_on_where_it_was() {
    let mut queue = ActionQueue::new();
    queue.push(Write('a', 3));
    queue.push(Write('b', 2));
    ticks(&mut queue, 1);
    let mut restored: ActionQueue<Write> = postcard::from_bytes(&postcard::to_allocvec(&queue).unwrap()).unwrap();
    assert_eq!(restored, queue);
    assert_eq!(ticks(&mut restored, 3), ["a", "a(b", "b"]);
}

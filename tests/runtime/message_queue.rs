use endless_terrain::runtime::{Message, MessageQueue, Stage};
use wasm_bindgen_test::wasm_bindgen_test;

/// Writes its letter and the stage, then does as its script says. A repeated stage ends after a second.
struct Scripted(char, Vec<Result<Stage, &'static str>>);

impl Message<String> for Scripted {
    type Error = &'static str;

    fn handle(&mut self, stage: u32, elapsed: f64, text: &mut String) -> Result<Stage, &'static str> {
        text.push_str(&format!("{}{stage}", self.0));
        match self.1.get(stage as usize) {
            Some(Ok(Stage::Repeat)) if elapsed >= 1.0 => Ok(Stage::Next),
            Some(outcome) => *outcome,
            None => Ok(Stage::Done),
        }
    }
}

fn queue_of(messages: impl IntoIterator<Item = Scripted>) -> MessageQueue<Scripted> {
    let mut queue = MessageQueue::new();
    messages.into_iter().for_each(|message| queue.push(message));
    queue
}

fn ticks(queue: &mut MessageQueue<Scripted>, seconds: f64, count: usize) -> Vec<String> {
    let tick = |_| {
        let mut text = String::new();
        assert!(queue.tick(seconds, &mut text).is_empty());
        text
    };
    (0..count).map(tick).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn one_message_at_a_time_with_waits_between_stages() {
    let mut queue =
        queue_of([Scripted('a', vec![Ok(Stage::Next), Ok(Stage::Wait(1.0))]), Scripted('b', vec![Ok(Stage::Repeat)])]);
    assert_eq!(ticks(&mut queue, 0.5, 6), ["a0a1", "", "a2b0", "b0", "b0b1", ""]);
    assert!(queue.is_empty());
}

#[wasm_bindgen_test(unsupported = test)]
fn waits_do_not_drift() {
    let mut queue = queue_of([Scripted('a', vec![Ok(Stage::Wait(1.0)); 3])]);
    assert_eq!(ticks(&mut queue, 0.75, 5), ["a0", "", "a1", "a2", "a3"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_failed_message_does_not_stop_the_next() {
    let mut queue = queue_of([Scripted('a', vec![Ok(Stage::Next), Err("broken")]), Scripted('b', vec![])]);
    let mut text = String::new();
    assert_eq!(queue.tick(0.1, &mut text), ["broken"]);
    assert_eq!(text, "a0a1b0");
}

#[wasm_bindgen_test(unsupported = test)]
fn pausing_stops_time_and_skipping_ends_a_wait() {
    let mut queue = queue_of([Scripted('a', vec![Ok(Stage::Wait(2.0))]), Scripted('b', vec![Ok(Stage::Wait(2.0))])]);
    ticks(&mut queue, 0.5, 2);
    queue.pause();
    assert_eq!(ticks(&mut queue, 10.0, 1), [""]);
    queue.resume();
    assert_eq!(
        (queue.wait_left(), queue.current().map(|(message, stage)| (message.0, stage))),
        (Some(1.5), Some(('a', 1)))
    );
    queue.skip();
    assert_eq!(ticks(&mut queue, 0.5, 1), ["b0"]);
    queue.clear();
    assert_eq!((queue.len(), queue.wait_left()), (0, None));
}

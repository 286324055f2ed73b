//! The three layers on real threads. tests/browser/layers.spec.js does the same on workers.

use crate::Trace;
use endless_terrain::logic::{App, Flow, Layer, Layers, Mode, Node, Port, Threading, current_frame, install_logger};
use serde::{Deserialize, Serialize};
use std::sync::Mutex;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

/// Passes each message from main through logic and network back to main, noting the threads on its way.
#[derive(Serialize, Deserialize)]
struct Circuit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lap {
    number: u32,
    threads: Vec<String>,
}

const PANIC: u32 = u32::MAX;
const LOG: u32 = u32::MAX - 1;

fn this_thread() -> String {
    format!("{:?}", std::thread::current().id())
}

fn pass_on(root: &Node, port: Port<Lap>, to: Layer) {
    root.listen(0, move |_, lap: &Lap| {
        assert_ne!(lap.number, PANIC, "asked to panic");
        assert_eq!(current_frame().unwrap().0, port.layer());
        if lap.number == LOG {
            log::info!("lap");
        }
        port.send(to, &Lap { number: lap.number, threads: [lap.threads.clone(), vec![this_thread()]].concat() });
        Flow::Consume
    });
}

impl App for Circuit {
    type Message = Lap;

    fn logic(&self, root: &Node, port: Port<Lap>) {
        pass_on(root, port, Layer::Network);
    }

    fn network(&self, root: &Node, port: Port<Lap>) {
        pass_on(root, port, Layer::Main);
    }
}

fn laps(threading: impl Into<Threading>, numbers: &[u32]) -> Vec<Lap> {
    let (layers, trace) = (Layers::start(&Circuit, threading).unwrap(), Trace::new());
    let heard = trace.clone();
    layers.root().listen(0, move |_, lap: &Lap| {
        heard.push(lap.clone());
        Flow::Consume
    });
    for &number in numbers {
        layers.port().send(Layer::Logic, &Lap { number, threads: vec![this_thread()] });
    }
    assert_eq!(layers.run_until(PATIENCE, || trace.0.borrow().len() == numbers.len()), Ok(true));
    trace.take()
}

#[test]
fn each_mode_uses_the_threads_that_it_names() {
    for (mode, apart) in [(Mode::Single, [false; 3]), (Mode::Net, [false, true, true]), (Mode::Split, [true; 3])] {
        let [main, logic, network] = &laps(mode, &[0])[0].threads[..] else { panic!("a layer was left out") };
        assert_eq!([main != logic, logic != network, network != main], apart, "{mode:?}");
    }
}

#[test]
fn messages_keep_their_order_under_injected_delays() {
    let numbers: Vec<u32> = (0..500).collect();
    for mode in Mode::ALL {
        let heard = laps(Threading { mode, max_delay: Duration::from_millis(20) }, &numbers);
        assert_eq!(heard.iter().map(|lap| lap.number).collect::<Vec<_>>(), numbers, "{mode:?}");
    }
}

#[test]
fn log_lines_carry_the_layer_and_its_frame() {
    static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());
    install_logger(log::LevelFilter::Info, |_, line| LINES.lock().unwrap().push(line.into())).unwrap();
    laps(Mode::Single, &[LOG]);
    log::info!("outside");
    assert_eq!(*LINES.lock().unwrap(), ["[logic 1] lap", "[network 1] lap", "outside"]);
}

#[test]
fn a_layer_that_panics_is_reported() {
    let layers = Layers::start(&Circuit, Mode::Split).unwrap();
    layers.port().send(Layer::Logic, &Lap { number: PANIC, threads: Vec::new() });
    let error = layers.run_until(PATIENCE, || false).unwrap_err();
    assert_eq!(error.to_string(), "the logic layer's thread has stopped");
}

#[test]
fn a_layer_sleeps_until_its_alarm_or_its_bridge_wakes_it() {
    let (layers, frames) = (Layers::start(&Circuit, Mode::Single).unwrap(), Trace::new());
    let seen = frames.clone();
    layers.root().on_tick(move |_, tick| seen.push(tick.frame));
    let has_ticked = |count| layers.run_until(PATIENCE, || frames.0.borrow().len() == count).unwrap();
    assert!(has_ticked(1));
    assert_eq!(layers.run_until(Duration::from_millis(30), || false), Ok(false));
    assert_eq!(*frames.0.borrow(), [1]);

    layers.port().tick_within(Duration::from_millis(5));
    assert!(has_ticked(2));
    let sender = layers.port().bridge(layers.root(), 0).sender();
    std::thread::spawn(move || sender.raise(()));
    assert!(has_ticked(3));
}

#[test]
fn an_unknown_mode_is_named_with_the_known_ones() {
    assert_eq!(Mode::from_name(" Split"), Ok(Mode::Split));
    assert_eq!(
        Mode::from_name("many").unwrap_err().to_string(),
        "threading must be single, net or split, not \"many\""
    );
}

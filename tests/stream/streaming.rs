use std::rc::Rc;
use std::sync::Arc;

use endless_terrain::runtime::{Dispatcher, Pool};
use endless_terrain::stream::{self, Lens, Selection, Streamer};

use crate::{lens, world};

fn start(json: &str) -> (Dispatcher, Pool, Streamer<()>) {
    let dispatcher = Dispatcher::install();
    let pool = Pool::builder().jobs(stream::register).workers(2).build(&dispatcher);
    let streamer = Streamer::new(pool.clone(), pool.share(Arc::new(world(json))), Box::new(|_, _| ()), Rc::new(|| ()));
    (dispatcher, pool, streamer)
}

fn settle(dispatcher: &Dispatcher, streamer: &mut Streamer<()>, lens: &Lens) {
    loop {
        streamer.collect().unwrap();
        streamer.request(&Selection::new(&streamer.cache, lens).wants, &[]);
        if streamer.pending() == 0 {
            return;
        }
        dispatcher.block_on(dispatcher.sleep(std::time::Duration::from_millis(2)));
    }
}

#[test]
fn requests_for_a_place_that_was_left_are_cancelled() {
    let (dispatcher, _pool, mut streamer) = start(r#"{"preset": "classic"}"#);
    let [here, there] = [0.0, 5e6].map(|x| lens(streamer.world(), [x, 0.0], 2000.0, 0.0, -20.0, 2.0));
    streamer.request(&Selection::new(&streamer.cache, &here).wants, &[]);
    assert!(streamer.pending() > 20);
    settle(&dispatcher, &mut streamer, &there);
    assert!(streamer.cache.chunks().len() > 20);
    assert!(streamer.cache.chunks().iter().all(|chunk| chunk.key.origin()[0] > 4e6));
}

#[test]
fn a_new_sun_rebakes_chunks_while_the_old_ones_stay_drawn() {
    let (dispatcher, pool, mut streamer) = start(r#"{"preset": "classic"}"#);
    let lens = lens(streamer.world(), [0.0, 0.0], 2000.0, 0.0, -20.0, 2.0);
    settle(&dispatcher, &mut streamer, &lens);
    let drawn = Selection::new(&streamer.cache, &lens).draws.len();

    streamer.relight(pool.share(Arc::new(world(r#"{"preset": "classic", "light": {"haze": 3}}"#))));
    assert!(Selection::new(&streamer.cache, &lens).wants.is_empty());

    streamer.relight(pool.share(Arc::new(world(r#"{"preset": "classic", "light": {"time": 7.3}}"#))));
    let selection = Selection::new(&streamer.cache, &lens);
    assert_eq!((selection.draws.len(), selection.wants.len()), (drawn, selection.needed));
    settle(&dispatcher, &mut streamer, &lens);
    assert!(Selection::new(&streamer.cache, &lens).wants.is_empty());
}

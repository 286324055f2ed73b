use crate::support::Random;
use endless_terrain::runtime::{FairScheduler, Priority, Scheduler, Ticket};
use wasm_bindgen_test::wasm_bindgen_test;

fn random_ticket(random: &mut Random, slot: usize, order: u64) -> Ticket {
    Ticket { slot, order, priority: Priority::ALL[random.below(5)], key: random.below(21) as f32 - 10.0 }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_batch_leaves_in_strict_order_however_it_was_edited() {
    for seed in 0..5 {
        let (mut random, mut scheduler) = (Random(seed), FairScheduler::default());
        let mut model: Vec<_> = (0..2000).map(|slot| random_ticket(&mut random, slot, slot as u64)).collect();
        model.iter().for_each(|&ticket| scheduler.push(ticket));
        for _ in 0..10_000 {
            let index = random.below(model.len());
            if random.below(20) == 0 {
                scheduler.remove(model.swap_remove(index).slot);
            } else {
                model[index] = random_ticket(&mut random, model[index].slot, model[index].order);
                scheduler.push(model[index]);
            }
        }
        model.sort_by_key(|ticket| (ticket.priority, ticket.key as i32, ticket.order));
        assert!(std::iter::from_fn(|| scheduler.pop()).eq(model.iter().map(|ticket| ticket.slot)));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_endless_stream_of_urgent_jobs_starves_nobody() {
    let mut scheduler = FairScheduler::default();
    scheduler.push(Ticket { slot: 0, order: 0, priority: Priority::Lowest, key: 0.0 });
    let turns = (1..10_000).position(|order| {
        scheduler.push(Ticket { slot: 1, order, priority: Priority::Highest, key: 0.0 });
        scheduler.pop() == Some(0)
    });
    assert!(matches!(turns, Some(256..=272)), "{turns:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn priorities_have_names() {
    assert_eq!(Priority::ALL.map(Priority::name), ["highest", "high", "normal", "low", "lowest"]);
    assert_eq!((Priority::from_name("Low"), Priority::from_name("urgent")), (Some(Priority::Low), None));
}

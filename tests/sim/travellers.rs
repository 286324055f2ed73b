//! The simulation by itself.

use endless_terrain::logic::lockstep::Simulation;
use endless_terrain::logic::lockstep::protocol::{decode, encode};
use endless_terrain::sim::travellers::{Command, MAX_FLAGS, MAX_QUEUED, MAX_TRAVELLERS, Point, Task, Travellers};

pub fn add(id: u64) -> Command {
    Command::Add { id, at: Point(0, 0), stride: 500, color: [id as u8, 2, 3] }
}

pub fn order(id: u64, tasks: &[Task]) -> Command {
    Command::Order { id, tasks: tasks.to_vec(), queue: false }
}

pub fn walk(x: i64, z: i64) -> Task {
    Task::Walk([Point(x, z)].into())
}

fn after(commands: impl IntoIterator<Item = Command>) -> Travellers {
    let mut simulation = Travellers::default();
    commands.into_iter().for_each(|command| simulation.apply(command));
    simulation
}

fn ticks_until_idle(simulation: &mut Travellers) -> usize {
    std::iter::from_fn(|| simulation.is_busy().then(|| simulation.step())).count()
}

#[test]
fn tasks_follow_each_other_without_losing_a_tick() {
    // 5.25 m and 4.75 m at half a metre a tick, and three ticks of waiting.
    let tasks = [walk(3150, 4200), Task::Flag, walk(3150, -550), Task::Wait(3), Task::Flag];
    let mut simulation = after([add(1), order(1, &tasks)]);
    assert_eq!(simulation.picture().travellers[0].goal, Some(Point(3150, -550)));
    assert_eq!(ticks_until_idle(&mut simulation), 23);
    let flags: Vec<_> = simulation.picture().flags.iter().map(|flag| (flag.at, flag.color)).collect();
    assert_eq!(flags, [(Point(3150, 4200), [1, 2, 3]), (Point(3150, -550), [1, 2, 3])]);
}

#[test]
fn orders_replace_queue_pause_and_skip() {
    let queued = Command::Order { id: 1, tasks: vec![walk(0, 1000)], queue: true };
    let mut simulation =
        after([add(1), order(1, &[Task::Flag]), order(1, &[walk(90_000, 0)]), queued, Command::Pause(1)]);
    assert_eq!((ticks_until_idle(&mut simulation), simulation.picture().travellers[0].tasks), (0, 2));
    simulation.apply(Command::Skip(1));
    simulation.apply(Command::Resume(1));
    assert_eq!(ticks_until_idle(&mut simulation), 2);
    assert_eq!((simulation.picture().travellers[0].at, simulation.picture().flags.len()), (Point(0, 1000), 0));
}

#[test]
fn a_snapshot_goes_on_as_the_original_does_whatever_the_order_of_entities() {
    let orders = (1..40).map(|id| order(id, &[walk(id as i64 % 5 * 700, 900), Task::Flag, Task::Wait(9), Task::Flag]));
    let mut original = after((1..40).rev().map(add).chain([Command::Remove(30), add(30)]).chain(orders));
    (0..4).for_each(|_| original.step());
    let mut copy: Travellers = decode(&encode(&original)).unwrap();
    assert_eq!(ticks_until_idle(&mut original), ticks_until_idle(&mut copy));
    assert_eq!(encode(&original), encode(&copy));
}

#[test]
fn extreme_commands_stay_within_the_limits() {
    let far = Command::Add { id: 0, at: Point(i64::MIN, i64::MAX), stride: u16::MAX, color: [0; 3] };
    let flags = vec![Task::Flag; MAX_FLAGS + 9];
    let orders = [order(0, &[walk(i64::MAX, i64::MIN)]), order(1, &flags), order(2, &vec![Task::Flag; MAX_QUEUED])];
    let mut simulation =
        after([far].into_iter().chain((0..5000).map(add)).chain(orders).chain([Command::Skip(u64::MAX)]));
    simulation.step();
    let picture = simulation.picture();
    assert_eq!((picture.travellers.len(), picture.flags.len(), picture.declined), (MAX_TRAVELLERS, MAX_FLAGS, vec![2]));
    assert_eq!(picture.flags[0].number, 10);
}

#[test]
fn a_path_keeps_only_its_corners_also_one_given_twice() {
    let path = [[0.0, 0.0], [1.0, 1.0], [2.0, 2.0], [2.0, 2.0], [2.0, 5.0], [2.0, 3.0]];
    assert_eq!(
        Task::walk(&path),
        Task::Walk([(0, 0), (2, 2), (2, 5), (2, 3)].map(|(x, z)| Point(x * 1000, z * 1000)).into())
    );
}

use crate::harness::{FAILS, Harness, flat_world};
use endless_terrain::sim::{Camera, Scene};
use endless_terrain::stream::{Cache, Chunk, ChunkKey, Contents, Frustum, LodView, Relief, Selection};
use endless_terrain::viewer::*;

#[test]
fn the_same_state_and_input_give_the_same_plan() {
    let (world, cache) = (flat_world(""), Cache::<()>::default());
    let scene =
        Scene { camera: Some(Camera { position: [0.0, 300.0, 0.0], heading: 9.0, pitch: -20.0 }), ..Scene::default() };
    let (options, gpu) = (Options { size: [640.0, 360.0], ..Options::default() }, GpuStatus::default());
    let (change, outline, cache) = (Change::Ground, &[][..], &cache);
    let input = FrameInput {
        now_ms: 5.0,
        dt: 0.016,
        options,
        scene: &scene,
        outline,
        world: &world,
        cache,
        pending: 0,
        change,
        gpu,
    };
    let mut planners = [(); 2].map(|()| FramePlanner::new(&DeviceProfile::GPU));
    let [first, second] = planners.each_mut().map(|planner| planner.plan(&input).unwrap());
    assert!(first.now.len() > 20 && first.frame.is_none() && !first.is_settled);
    assert_eq!((first.now, first.needed, &planners[0]), (second.now, second.needed, &planners[1]));
}

#[test]
fn software_shows_coarse_terrain_before_it_asks_for_the_rest_and_sharpens_once() {
    let [software, gpu] = [&DeviceProfile::SOFTWARE, &DeviceProfile::GPU].map(Harness::new);
    let frames = software.settle();
    gpu.settle();
    assert!(software.gpu.early_requests.get() * 4 < gpu.gpu.early_requests.get());
    assert!(frames[0].size == [480, 270] && !frames[0].draws.is_empty());
    assert_eq!(frames.iter().position(|frame| frame.size == [1280, 720]), Some(frames.len() - 1));
    software.tick(50);
    assert!(software.gpu.shown.take().is_empty() && software.viewer.is_settled());
}

#[test]
fn a_change_interrupts_the_sharp_frame() {
    let harness = Harness::new(&DeviceProfile::SOFTWARE);
    while !matches!(*harness.gpu.drawing.borrow(), Some((_, Pace::Sliced, _))) {
        harness.tick(1);
    }
    harness.gpu.shown.take();
    harness.look(0.0, 1.0);
    harness.tick(2);
    assert_eq!(harness.gpu.shown.take().iter().map(|frame| frame.size).collect::<Vec<_>>(), [[480, 270]]);
}

#[test]
fn the_grade_goes_by_what_drawing_costs_and_not_by_how_often_the_view_is_set() {
    for (frame_ticks, ticks_between, width) in [(1, 3, 1280), (1, 5, 1280), (1, 7, 1280), (3, 1, 480), (6, 1, 400)] {
        let harness = Harness::new(&DeviceProfile::GPU);
        harness.settle();
        harness.gpu.frame_ticks.set(frame_ticks);
        for step in 0..600 / ticks_between {
            harness.look(0.0, f64::from(step) * 0.1);
            harness.tick(ticks_between);
        }
        assert_eq!(harness.gpu.shown.take().last().unwrap().size[0], width);
    }
}

#[test]
fn a_cap_on_the_frame_rate_holds_and_costs_no_quality() {
    let harness = Harness::new(&DeviceProfile::GPU);
    harness.viewer.set_options(Options { max_fps: 10.0, ..harness.viewer.options() });
    harness.settle();
    for step in 1..=625 {
        harness.look(f64::from(step), 0.0);
        harness.tick(1);
    }
    let frames = harness.gpu.shown.take();
    assert!((85..=100).contains(&frames.len()) && frames.iter().all(|frame| frame.size[0] == 1280));
}

#[test]
fn quick_shaders_draw_while_rich_ones_link_and_for_good_if_they_fail() {
    for outcome in [Shaders::Ready, Shaders::Failed] {
        let harness = Harness::new(&DeviceProfile::GPU);
        harness.gpu.rich_shaders.set(Shaders::Linking);
        harness.tick(300);
        harness.look(0.0, 5.0);
        harness.tick(300);
        let frames = harness.gpu.shown.take();
        assert!(frames.len() >= 2 && frames.iter().all(|frame| !frame.features.rich));
        harness.gpu.rich_shaders.set(outcome);
        assert_eq!(harness.settle().last().unwrap().features.rich, outcome == Shaders::Ready);
    }
}

#[test]
fn one_failed_chunk_is_reported_once_and_the_view_settles_without_it() {
    FAILS.set(|key| key.level == 4 && key.x == 0);
    let harness = Harness::new(&DeviceProfile::GPU);
    let last = harness.settle().pop().unwrap();
    assert!(last.draws.iter().any(|draw| draw.chunk.key == ChunkKey::containing(5, 1.0, -500.0)));
    assert!(matches!(&harness.gpu.errors.take()[..], [StreamError::Chunk(why)] if why.ends_with("on purpose")));
}

#[test]
fn no_frame_is_drawn_if_every_chunk_fails() {
    FAILS.set(|_| true);
    let harness = Harness::new(&DeviceProfile::SOFTWARE);
    harness.tick(100);
    assert!(harness.gpu.shown.take().is_empty());
    assert!(matches!(harness.gpu.errors.take().last(), Some(StreamError::Fatal(why)) if why.ends_with("on purpose")));
}

#[test]
fn new_haze_takes_no_chunk_and_a_new_ground_or_presenter_takes_them_all() {
    let harness = Harness::new(&DeviceProfile::GPU);
    let first_chunk = |harness: &Harness| harness.settle().pop().unwrap().draws[0].chunk.clone();
    let before = first_chunk(&harness);
    harness.set_world(r#", "light": {"haze": 3}"#);
    assert!(std::rc::Rc::ptr_eq(&before, &first_chunk(&harness)));
    harness.set_world(r#", "seed": 2"#);
    let reseeded = first_chunk(&harness);
    harness.connect();
    assert!(!std::rc::Rc::ptr_eq(&before, &reseeded) && !std::rc::Rc::ptr_eq(&reseeded, &first_chunk(&harness)));
}

#[test]
fn an_inactive_view_asks_for_nothing() {
    let harness = Harness::new(&DeviceProfile::GPU);
    harness.tick(1);
    assert!(harness.gpu.stats.get().pending > 20);
    harness.viewer.set_active(false);
    assert_eq!(harness.gpu.stats.get().pending, 0);
}

#[test]
fn a_still_view_on_a_gpu_sums_its_frames_and_a_change_starts_again() {
    let harness = Harness::new(&DeviceProfile::GPU);
    for heading in [1.0, 2.0] {
        harness.look(0.0, heading);
        let frames = harness.settle();
        let summed = frames.iter().filter(|frame| frame.features.sums).map(|frame| frame.summed);
        assert!(summed.eq(0..DeviceProfile::GPU.summed_frames) && frames.last().unwrap().features.sums);
    }
}

#[test]
fn time_passes_in_a_still_view_only_for_a_reader_on_a_gpu() {
    for (profile, moves) in [(&DeviceProfile::GPU, true), (&DeviceProfile::SOFTWARE, false)] {
        let harness = Harness::new(profile);
        harness.settle();
        harness.viewer.set_options(Options { is_attended: true, ..harness.viewer.options() });
        harness.tick(100);
        let frames = harness.gpu.shown.take();
        assert!(harness.viewer.is_settled());
        assert_eq!((frames.len() > 90, frames.last().is_some_and(|last| last.time > 1.4)), (moves, moves));
        harness.viewer.set_options(Options { is_attended: false, ..harness.viewer.options() });
        harness.settle();
        harness.tick(50);
        assert!(harness.gpu.shown.take().is_empty());
    }
}

#[test]
fn after_the_sun_has_moved_fine_chunks_take_the_shadows_of_coarse_ones_until_they_are_redone() {
    let world = flat_world("");
    let view = LodView::new(&world, Frustum::new([10.0, 300.0, 10.0].into(), 0.0, -20.0, 50.0, 1.5), 2.0);
    let relit = |is_redone: fn(ChunkKey) -> bool| {
        let mut cache = Cache::default();
        while let Some(key) = Selection::new(&cache, &view).wants.first().map(|want| want.key) {
            let contents =
                Contents { sun: if is_redone(key) { view.sun } else { [0.0, 1.0, 0.0] }, ..Contents::default() };
            cache.insert(
                key,
                Some(Chunk {
                    key,
                    relief: Relief::new(|_, _| 0.0),
                    prop_ends: [0; 4],
                    contents,
                    bytes: 1,
                    texture: (),
                }),
            );
        }
        let draws = Selection::new(&cache, &view).draws;
        draws
            .iter()
            .map(|draw| (draw.chunk.key.level, draw.relit.as_ref().map(|(by, share)| (by.key.level, *share))))
            .collect::<Vec<_>>()
    };
    assert!(relit(|key| key.level >= 6).into_iter().all(|(level, by)| by == (level < 6).then_some((6, 1.0))));
    assert!([relit(|_| true), relit(|_| false)].concat().iter().all(|(_, by)| by.is_none()));
}

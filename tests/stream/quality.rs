use endless_terrain::stream::{Governor, Quality};

fn run(governor: &mut Governor, seconds: f64, frame_ms: impl Fn(u32) -> f64, idle_ms: f64) -> Vec<u32> {
    let (mut elapsed, mut seen) = (0.0, Vec::new());
    while elapsed < seconds * 1000.0 {
        let pixels = governor.grades(Quality::Auto)[0].pixels;
        governor.record(frame_ms(pixels), idle_ms);
        elapsed += frame_ms(pixels);
        seen.push(pixels);
    }
    seen.dedup();
    seen
}

#[test]
fn a_slow_machine_bottoms_out_at_480_by_270_and_keeps_full_quality_for_stills() {
    let mut governor = Governor::new(false);
    run(&mut governor, 10.0, |_| 200.0, 0.0);
    let [moving, still] = governor.grades(Quality::Auto);
    assert_eq!(moving.resolution([1280.0, 720.0]), [480.0, 270.0]);
    assert_eq!(still, governor.grades(Quality::High)[0]);
}

#[test]
fn a_fast_machine_climbs_to_the_top() {
    let mut governor = Governor::new(true);
    run(&mut governor, 20.0, |_| 16.7, 0.0);
    assert_eq!(governor.grades(Quality::Auto), governor.grades(Quality::High));
}

#[test]
fn a_machine_between_two_grades_stops_hunting() {
    let mut governor = Governor::new(false);
    let frame_ms = |pixels| if pixels > 1_000_000 { 50.0 } else { 16.7 };
    run(&mut governor, 120.0, frame_ms, 0.0);
    assert!(run(&mut governor, 60.0, frame_ms, 0.0).len() <= 3);
}

#[test]
fn a_frame_cap_is_not_mistaken_for_slowness() {
    assert_eq!(run(&mut Governor::new(false), 10.0, |_| 100.0, 100.0).len(), 1);
}

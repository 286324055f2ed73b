use endless_terrain::viewer::{DeviceProfile, Governor, Quality};

/// Draws frames that take `frame_ms(pixels)`, and returns the grades in turn.
fn run(governor: &mut Governor, seconds: f64, frame_ms: impl Fn(u32) -> f64) -> Vec<u32> {
    let (mut elapsed, mut seen) = (0.0, Vec::new());
    while elapsed < seconds * 1000.0 {
        let pixels = governor.grades(Quality::Auto)[0].pixels;
        governor.record(frame_ms(pixels));
        elapsed += frame_ms(pixels);
        seen.push(pixels);
    }
    seen.dedup();
    seen
}

#[test]
fn a_slow_machine_goes_under_480_by_270_only_below_15_frames_a_second_and_keeps_full_quality_for_stills() {
    for (frame_ms, size) in [(55.0, [480.0, 270.0]), (200.0, [400.0, 225.0])] {
        let mut governor = Governor::new(&DeviceProfile::GPU);
        run(&mut governor, 10.0, |_| frame_ms);
        let [moving, still] = governor.grades(Quality::Auto);
        assert_eq!(moving.resolution([1280.0, 720.0]), size);
        assert_eq!(still, governor.grades(Quality::High)[0]);
    }
}

#[test]
fn a_fast_machine_climbs_to_the_top() {
    let mut governor = Governor::new(&DeviceProfile::SOFTWARE);
    run(&mut governor, 20.0, |_| 16.7);
    assert_eq!(governor.grades(Quality::Auto), governor.grades(Quality::High));
}

#[test]
fn a_machine_between_two_grades_stops_hunting() {
    let mut governor = Governor::new(&DeviceProfile::GPU);
    let frame_ms = |pixels| if pixels > 1_000_000 { 45.0 } else { 16.0 };
    assert!(run(&mut governor, 120.0, frame_ms).contains(&(1280 * 720)));
    assert!(run(&mut governor, 60.0, frame_ms).len() <= 3);
}

#[test]
fn a_display_at_30_hz_is_not_mistaken_for_a_slow_gpu() {
    assert_eq!(run(&mut Governor::new(&DeviceProfile::GPU), 10.0, |_| 33.4).len(), 1);
}

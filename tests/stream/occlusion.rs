use endless_terrain::stream::{Bake, Cache, Chunk, Contents, Selection, cull_hidden};

use crate::{view_of, world};

#[test]
fn ground_that_a_ray_from_the_eye_reaches_is_never_culled_and_much_of_the_rest_is() {
    let world = world(r#"{"layers": [{"scale": 1500, "octaves": 5, "amplitude": 400}], "water": {"enabled": false}}"#);
    let (mut all, mut kept) = (0, 0);
    for (at, height, heading) in
        [([0.0, 0.0], 1.8, 90.0), ([700.0, -90.0], 1.8, 200.0), ([-1e9 + 1e6, 64.0], 40.0, 0.0)]
    {
        let (view, mut cache) = (view_of(&world, at, height, heading, 0.0, 2.0), Cache::default());
        while let Some(want) = Selection::new(&cache, &view).wants.first() {
            let (key, relief) = (want.key, Bake::new(&world, want.key, false).relief().clone());
            cache.insert(
                key,
                Some(Chunk { key, relief, prop_ends: [0; 4], contents: Contents::default(), bytes: 1, texture: () }),
            );
        }
        let mut draws = Selection::new(&cache, &view).draws;
        all += draws.iter().map(|draw| draw.quadrants.count_ones()).sum::<u32>();
        cull_hidden(&mut draws, &view);
        kept += draws.iter().map(|draw| draw.quadrants.count_ones()).sum::<u32>();
        for pixel in 0..60 * 60 {
            let ray = view.frustum.ray([pixel % 60, pixel / 60].map(|index| f64::from(index) / 30.0 - 0.98).into());
            let Some([x, _, z]) = world.raycast(view.frustum.position.into(), ray.into(), 20_000.0) else { continue };
            let mut holders = draws.iter().filter(|draw| draw.chunk.key.distance(x, z) == 0.0);
            assert!(
                holders.any(|draw| draw.quadrants >> draw.chunk.key.quadrant_towards([x, z]) & 1 == 1),
                "a hole at {x}, {z}"
            );
        }
    }
    assert!(kept * 4 < all * 3, "{kept} of {all}");
}

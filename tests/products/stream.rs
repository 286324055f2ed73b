use std::collections::HashMap;

use endless_terrain::stream::Layout;

use crate::preset;

/// Every edge inside the covered disc must belong to two triangles, once in each direction, with the same bits.
#[test]
fn surface_is_watertight_and_covers_the_distance() {
    let world = preset("alpine");
    for (x, z, distance, size) in [(0.0, 0.0, 500.0, 9), (-1e9, 7e8 + 31.0, 900.0, 17), (47.9, -16.1, 20.0, 33)] {
        let layout = Layout::new(distance, size, 0.5).unwrap();
        let mut edges = HashMap::new();
        let mut covers_centre = false;
        for piece in layout.pieces(x, z).unwrap() {
            let ([west, north], mesh) = (layout.region(&piece).corner(), layout.mesh(&world, &piece));
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize].map(f64::from));
                assert!((b[2] - a[2]) * (c[0] - a[0]) > (b[0] - a[0]) * (c[2] - a[2]), "a triangle faces down");
                let [a, b, c] = [a, b, c].map(|[east, y, south]| [west + east - x, y, north + south - z]);
                covers_centre |= a[0].hypot(a[2]) < 1.0;
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    let earlier = edges.insert([from, to].map(|end| end.map(f64::to_bits)), from[0].hypot(from[2]));
                    assert_eq!(earlier, None, "two triangles overlap");
                }
            }
        }
        assert!(covers_centre);
        for (&[from, to], &away) in &edges {
            assert!(away >= distance || edges.contains_key(&[to, from]), "a crack {away} m from the centre");
        }
    }
}

#[test]
fn pieces_grow_with_the_logarithm_of_the_distance() {
    let count = |distance| Layout::new(distance, 33, 1.0).unwrap().pieces(10.0, 10.0).unwrap().len();
    assert!(count(1e6) < 500 && count(1e3) > 100, "{} and {}", count(1e6), count(1e3));
}

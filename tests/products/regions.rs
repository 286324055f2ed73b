use std::sync::Arc;

use endless_terrain::runtime::{Buffer, Dispatcher, Pool};
use endless_terrain::terrain::Prop;
use endless_terrain::terrain::products::{self, HeightmapJob, MeshJob, PropRecord, PropsJob, Region};

use crate::preset;

#[test]
fn heightmap_equals_height_at_however_positions_round() {
    let world = preset("alpine");
    for (x, z, spacing) in [(-300.0, 40.0, 1.0), (999_999_000.3, -999_999_000.7, 0.1), (5.5, 1e6, 37.3)] {
        let size = 400;
        let heights = world.heightmap(&Region::new(x, z, size, spacing).unwrap());
        for index in (0..size * size).step_by(97) {
            let (col, row) = ((index % size) as f64, (index / size) as f64);
            assert_eq!(heights[index], world.height_at(x + col * spacing, z + row * spacing), "sample {index}");
        }
    }
}

#[test]
fn shifted_regions_share_their_edge() {
    let (world, region) = (preset("alpine"), Region::new(1e9 - 50.3, 0.7, 33, 0.3).unwrap());
    let [north, south] = [region, region.shifted(0, 32)].map(|region| world.mesh(&region).unwrap());
    assert_eq!(north.normals[32 * 33..], south.normals[..33]);
    assert_eq!(north.colors[32 * 33..], south.colors[..33]);
    assert!(north.positions[32 * 33..].iter().zip(&south.positions).all(|(a, b)| a[1] == b[1]));
}

#[test]
fn mesh_faces_up_and_splits_north_east_to_south_west() {
    let (world, region) = (preset("alpine"), Region::new(100.0, 200.0, 300, 2.0).unwrap());
    let mesh = world.mesh(&region).unwrap();
    assert!(mesh.positions.iter().map(|position| position[1]).eq(world.heightmap(&region)));
    assert_eq!(mesh.indices[..6], [0, 300, 1, 1, 300, 301]);
    assert_eq!(mesh.indices.len(), 299 * 299 * 6);
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        assert_eq!((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]), 4.0);
    }
    assert!(mesh.normals.iter().all(|[x, y, z]| *y > 0.0 && (x * x + y * y + z * z - 1.0).abs() < 1e-5));
}

#[test]
fn chained_mesh_equals_fused_and_follows_edits() {
    let (world, region) = (preset("alpine"), Region::new(0.0, 0.0, 300, 1.0).unwrap());
    assert_eq!(world.mesh_from(&region, &world.heightmap(&region)), world.mesh(&region));

    let ramp: Vec<f32> = (0..300 * 300).map(|index| (index / 300) as f32).collect();
    let mesh = world.mesh_from(&region, &ramp).unwrap();
    let tilt = std::f32::consts::FRAC_1_SQRT_2;
    for index in (1..299).map(|row| row * 300 + 150) {
        let [x, y, z] = mesh.normals[index];
        assert_eq!(mesh.positions[index][1], ramp[index]);
        assert!(x == 0.0 && (y - tilt).abs() < 1e-6 && (z + tilt).abs() < 1e-6, "vertex {index}");
    }
}

#[test]
fn props_are_those_of_the_world_however_the_region_is_cut() {
    let world = preset("alpine");
    let sorted = |mut props: Vec<Prop>| {
        props.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
        props
    };
    let expected = sorted(world.props(-1000.5, -1000.5, 2000.0));
    assert!(expected.len() > 100);
    for (size, spacing) in [(2, 2000.0), (2001, 1.0), (41, 50.0)] {
        assert_eq!(sorted(world.props_in(&Region::new(-1000.5, -1000.5, size, spacing).unwrap()).unwrap()), expected);
    }
}

#[test]
fn jobs_give_what_the_direct_calls_do() {
    let dispatcher = Dispatcher::install();
    let (world, region) = (Arc::new(preset("alpine")), Region::new(-512.0, -512.0, 600, 2.0).unwrap());
    let (heights, mesh) = (world.heightmap(&region), world.mesh(&region).unwrap());
    for workers in [0, 3] {
        let pool = Pool::builder().jobs(products::register).workers(workers).build(&dispatcher);
        let shared = pool.share(world.clone());
        assert_eq!(dispatcher.block_on(pool.run(HeightmapJob::new(&shared, region))).unwrap().to_vec::<f32>(), heights);
        let chained = MeshJob::from_heights(&shared, region, Buffer::from_slice(&heights)).unwrap();
        assert!(dispatcher.block_on(pool.run(chained)).unwrap().to_mesh() == mesh);
        let records = dispatcher.block_on(pool.run(PropsJob::new(&shared, region).unwrap())).unwrap();
        assert!(records.to_vec::<PropRecord>().into_iter().map(Prop::from).eq(world.props_in(&region).unwrap()));
    }
}

#[test]
fn bad_requests_name_the_option() {
    let world = preset("classic");
    let refusal = |x, size, spacing| Region::new(x, 0.0, size, spacing).unwrap_err().to_string();
    assert_eq!(refusal(0.0, 0, 1.0), "size is 0, but must be a whole number from 1 to 16385");
    assert_eq!(refusal(0.0, 9, f64::NAN), "spacing is NaN, but must be a number above 0");
    assert_eq!(refusal(2e9, 9, 1.0), "x is 2000000000, but must be a number from -1e9 to 1e9");
    assert!(refusal(0.0, 9, 1e9).contains("end by 1e9"));

    let region = |size, spacing| Region::new(0.0, 0.0, size, spacing).unwrap();
    assert!(world.mesh(&region(4098, 1.0)).unwrap_err().to_string().contains("2 to 4097"));
    assert!(world.mesh_from(&region(3, 1.0), &[0.0; 8]).unwrap_err().to_string().contains("heights is 8"));
    assert!(world.props_in(&region(3, 1e4)).unwrap_err().to_string().contains("16384 m"));
}

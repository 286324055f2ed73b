use endless_terrain::runtime::{Buffer, Recycler};
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test(unsupported = test)]
fn a_dropped_vector_is_reused_clean() {
    let recycler = Recycler::<u32>::new(4);
    let mut first = recycler.take(100);
    first.fill(7);
    let address = first.as_ptr();
    drop(first);
    assert_eq!(recycler.spare(), 1);

    let second = recycler.take(50);
    assert_eq!((second.as_ptr(), &second[..], recycler.spare()), (address, &[0; 50][..], 0));
}

#[wasm_bindgen_test(unsupported = test)]
fn what_is_kept_is_bounded() {
    let recycler = Recycler::<u8>::new(2);
    drop(recycler.take(5 << 20));
    assert_eq!(recycler.spare(), 0);
    drop([recycler.take(1), recycler.take(1), recycler.take(1)]);
    assert_eq!(recycler.spare(), 2);
}

#[cfg(not(target_arch = "wasm32"))]
#[test]
fn threads_never_hold_the_same_vector() {
    let recycler = Recycler::<usize>::new(8);
    std::thread::scope(|scope| {
        for thread in 1..=4 {
            let recycler = &recycler;
            scope.spawn(move || {
                for _ in 0..5000 {
                    let mut vector = recycler.take(64);
                    vector.iter_mut().for_each(|value| *value += thread);
                    assert_eq!(*vector, [thread; 64]);
                }
            });
        }
    });
    assert!((1..=8).contains(&recycler.spare()));
}

#[wasm_bindgen_test(unsupported = test)]
fn writing_to_a_buffer_leaves_its_clones_alone() {
    let original = Buffer::from_slice(&[1u8, 2, 3]);
    let mut copy = original.clone();
    copy.as_mut_slice::<u8>()[0] = 9;
    assert_eq!((original.to_vec::<u8>(), copy.to_vec::<u8>()), (vec![1, 2, 3], vec![9, 2, 3]));
    assert_eq!(*Buffer::zeroed::<f64>(2).as_slice::<f64>(), [0.0; 2]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_reused_vector_grows_only_as_far_as_it_must() {
    let recycler = Recycler::<u8>::new(1);
    drop(recycler.take(1000));
    assert_eq!(recycler.take(1001).capacity(), 1001);
    assert_eq!(recycler.take_stale(1002).capacity(), 1002);
}

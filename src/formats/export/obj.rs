//! Wavefront OBJ, with an sRGB colour after each position as Blender, MeshLab and three.js read it.

use super::run::Run;
use super::spool::Spool;
use super::srgb::Srgb;
use crate::formats::Error;
use crate::terrain::products::{Channels, cell_triangles};

/// A space and a number. The fixed width makes copying one a single move, where a string's copy is a call.
#[derive(Clone, Copy, Default)]
struct Word {
    text: [u8; Self::ROOM],
    length: u8,
}

impl Word {
    const ROOM: usize = 24;

    /// The shortest text that reads back as the same number.
    fn new(number: impl serde::Serialize) -> Self {
        let mut text = [b' '; Self::ROOM];
        let mut rest = &mut text[1..];
        serde_json::to_writer(&mut rest, &number).expect("a 32-bit number takes at most 17 characters");
        let length = (Self::ROOM - rest.len()) as u8;
        Self { text, length }
    }
}

fn line<const N: usize>(out: &mut Vec<u8>, kind: u8, words: [&Word; N]) {
    out.push(kind);
    for word in words {
        let end = out.len() + usize::from(word.length);
        out.extend_from_slice(&word.text);
        out.truncate(end);
    }
    out.push(b'\n');
}

pub(super) async fn write(run: &mut Run<'_>, file: Spool) -> Result<(), Error> {
    let (size, spacing) = (run.plan.size, run.plan.spacing);
    // The format has no transforms, so tiles are put beside the first one here.
    let [xs, zs] = run.tile.map(|tile| {
        (0..size).map(|index| Word::new(((tile * (size - 1) + index) as f64 * spacing) as f32)).collect::<Vec<_>>()
    });
    let srgb = Srgb::new();
    let shades: Vec<Word> = (0..=255u8).map(|level| Word::new((f32::from(level) / 0.255).round() / 1000.0)).collect();

    file.put(b"# endless-terrain: metres, x east, y up, z south\no terrain\n");
    let mut rows = zs.iter();
    let mut bands = run.bands(Channels::HEIGHTS | Channels::COLORS, false);
    while let Some(band) = run.next(&mut bands).await? {
        let mut samples = band.heights.iter().zip(band.colors.as_chunks::<3>().0);
        for z in rows.by_ref().take(band.heights.len() / size) {
            file.fill(|out| {
                for (x, (height, color)) in xs.iter().zip(&mut samples) {
                    let [r, g, b] = color.map(|linear| &shades[usize::from(srgb.encode(linear))]);
                    line(out, b'v', [x, &Word::new(height), z, r, g, b]);
                }
            });
        }
    }

    file.put(b"s 1\n");
    // The numbers of two rows of vertices, counted from 1; each is used by six faces.
    let mut numbers: Vec<Word> = (0..2 * size).map(|index| Word::new(index + 1)).collect();
    for row in 0..size - 1 {
        file.fill(|out| {
            for col in 0..size - 1 {
                let [a, b, c, d, e, f] = cell_triangles(col, size).map(|index| &numbers[index as usize]);
                line(out, b'f', [a, b, c]);
                line(out, b'f', [d, e, f]);
            }
        });
        numbers.drain(..size);
        numbers.extend((0..size).map(|col| Word::new((row + 2) * size + col + 1)));
        run.drain_now_and_then(row)?;
    }
    Ok(())
}

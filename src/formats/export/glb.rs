//! Binary glTF 2.0: one mesh with interleaved positions, normals and colours.

use std::io::{Seek, SeekFrom};

use serde_json::json;

use super::run::Run;
use super::spool::Spool;
use crate::formats::Error;
use crate::terrain::products::{Channels, cell_triangles};

/// Bytes kept for the JSON, which needs the lowest and highest vertex and so is filled in last.
const JSON_ROOM: usize = 2048;
const VERTEX_BYTES: usize = 9 * 4;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

pub(super) async fn write(run: &mut Run<'_>, mut file: Spool) -> Result<(), Error> {
    let (size, spacing) = (run.plan.size, run.plan.spacing);
    let (vertex_bytes, index_bytes) = (size * size * VERTEX_BYTES, (size - 1) * (size - 1) * 6 * 4);
    let word = |value: usize| (value as u32).to_le_bytes();
    let total = 12 + 8 + JSON_ROOM + 8 + vertex_bytes + index_bytes;
    file.put([*b"glTF", word(2), word(total), word(JSON_ROOM), *b"JSON"].as_flattened());
    let json_start = file.stream_position()?;
    file.put(&[b' '; JSON_ROOM]);
    file.put([word(vertex_bytes + index_bytes), *b"BIN\0"].as_flattened());

    let offsets: Vec<f32> = (0..size).map(|index| (index as f64 * spacing) as f32).collect();
    let mut rows = offsets.iter();
    let mut vertices = vec![[[0; 4]; 9]; size];
    let mut bands = run.bands(Channels::HEIGHTS | Channels::NORMALS | Channels::COLORS, false);
    while let Some(band) = run.next(&mut bands).await? {
        let mut samples = band.heights.iter().zip(band.normals.as_chunks().0).zip(band.colors.as_chunks().0);
        for &z in rows.by_ref().take(band.heights.len() / size) {
            for ((vertex, &x), ((&y, &[nx, ny, nz]), &[r, g, b])) in vertices.iter_mut().zip(&offsets).zip(&mut samples)
            {
                *vertex = [x, y, z, nx, ny, nz, r, g, b].map(f32::to_le_bytes);
            }
            file.put(bytemuck::cast_slice(&vertices));
        }
    }

    let mut cells = vec![[0; 6]; size - 1];
    for row in 0..size - 1 {
        for (col, cell) in cells.iter_mut().enumerate() {
            *cell = cell_triangles(row * size + col, size).map(u32::to_le);
        }
        file.put(bytemuck::cast_slice(&cells));
        run.drain_now_and_then(row)?;
    }

    let ([low, high], far) = (run.seen, offsets[size - 1]);
    let [x, z] = run.plan.corner(run.tile);
    let attribute = |offset| json!({ "bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "count": size * size, "type": "VEC3" });
    let mut positions = attribute(0);
    positions["min"] = json!([0.0, low, 0.0]);
    positions["max"] = json!([far, high, far]);
    let indices = json!({ "bufferView": 1, "componentType": UNSIGNED_INT, "count": index_bytes / 4, "type": "SCALAR" });
    let document = json!({
        "asset": { "version": "2.0", "generator": "endless-terrain" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        // Tiles fall into place beside the first one.
        "nodes": [{ "name": "terrain", "mesh": 0, "translation": [x - run.plan.x, 0.0, z - run.plan.z] }],
        "meshes": [{
            "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "COLOR_0": 2 }, "indices": 3, "material": 0 }],
        }],
        "materials": [{ "name": "ground", "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": 1.0 } }],
        "accessors": [positions, attribute(12), attribute(24), indices],
        "bufferViews": [
            { "buffer": 0, "byteLength": vertex_bytes, "byteStride": VERTEX_BYTES, "target": ARRAY_BUFFER },
            { "buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes, "target": ELEMENT_ARRAY_BUFFER },
        ],
        "buffers": [{ "byteLength": vertex_bytes + index_bytes }],
    })
    .to_string();
    assert!(document.len() <= JSON_ROOM, "only the numbers in the document vary, and each is under 25 characters");
    file.seek(SeekFrom::Start(json_start))?;
    file.put(document.as_bytes());
    Ok(())
}

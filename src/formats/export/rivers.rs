//! Rivers as GeoJSON: a line for each reach, which runs downstream.
//!
//! Its coordinates are east, north and up in metres, as in an exported GeoTIFF, or else in the engine's axes and unit.

use serde_json::json;

use super::Engine;
use super::run::Run;
use super::spool::Spool;
use crate::formats::Error;
use crate::terrain::RiverPoint;

/// To a thousandth, which keeps the file short.
fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

pub(super) async fn write(run: &mut Run<'_>, file: Spool) -> Result<(), Error> {
    let (reaches, plan) = (run.rivers().await?, run.plan);
    let position = |&RiverPoint { x, y, z, .. }: &RiverPoint| {
        plan.engine.map_or([x, 0.0 - z, y.into()], |engine| engine.position(plan, [x, y.into(), z])).map(rounded)
    };
    let unit = plan.engine.map_or(1.0, Engine::units_in_metre);
    file.put(br#"{"type":"FeatureCollection","features":["#);
    for (index, reach) in reaches.iter().enumerate() {
        let each = |read: &dyn Fn(&RiverPoint) -> f64| reach.points.iter().map(read).map(rounded).collect::<Vec<_>>();
        let feature = json!({
            "type": "Feature",
            "id": reach.id,
            "geometry": { "type": "LineString", "coordinates": reach.points.iter().map(position).collect::<Vec<_>>() },
            "properties": {
                "id": reach.id,
                "next": reach.next,
                "width": each(&|point| f64::from(point.width) * unit),
                "discharge": each(&|point| point.discharge.into()),
            },
        });
        file.put(if index == 0 { b"\n" } else { b",\n" });
        file.fill(|out| serde_json::to_writer(out, &feature)).map_err(std::io::Error::from)?;
        run.drain()?;
    }
    file.put(b"\n]}\n");
    Ok(())
}

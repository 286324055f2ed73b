//! From what the user asked for to what will be written, with every limit checked before any work.

use super::{Engine, Format, Options, terrain3d};
use crate::formats::{Error, require};
use crate::terrain::products::{Region, check_span};

/// The most tiles along each axis.
pub const MAX_TILES: usize = 1024;

/// A tile's column and row, counted from the north-west.
pub type Tile = [usize; 2];

/// [`Options`] that were checked and completed.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) format: Format,
    pub(super) engine: Option<Engine>,
    pub(super) maps: Vec<Format>,
    pub(super) size: usize,
    pub(super) spacing: f64,
    pub(super) x: f64,
    pub(super) z: f64,
    pub(super) range: Option<[f64; 2]>,
    pub(super) tiles: [usize; 2],
    only: Option<Tile>,
    /// How many of the tiles an earlier run has written.
    written: usize,
    pub(super) numbered: bool,
    pub(super) stem: String,
    /// The main file's extension with its dot, or nothing.
    pub(super) suffix: String,
}

impl Plan {
    /// Checks `options`. The error names the option, its value and what is allowed.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let name = options.name.as_deref().unwrap_or("terrain");
        let (stem, extension) = name.rsplit_once('.').map_or((name, None), |(stem, extension)| (stem, Some(extension)));
        require!(!stem.is_empty(), "the name \"{name}\" needs something before its extension");
        let format = main_format(options, extension)?;
        let usual = if options.engine == Some(Engine::Unity) { "raw" } else { format.extensions()[0] };

        let size = options.size.unwrap_or(options.engine.map_or(1025, Engine::default_size));
        options.engine.map_or(Ok(()), |engine| engine.check_size(size))?;
        let (largest, kind) = (format.max_size(), format.name());
        require!((2..=largest).contains(&size), "size is {size}, but {kind} takes 2 to {largest}; use tiles for more");

        let tiles = tiles(options)?;
        let spacing = spacing(options, size)?;
        let step = step(size, tiles, options.engine);
        let [x, z] = corner(options, tiles.map(|count| ((count - 1) * step + size - 1) as f64 * spacing))?;
        if let Some([min, max]) = options.range {
            require!(min < max && (max - min).is_finite(), "range is {min},{max}, but must be MIN,MAX with MIN < MAX");
        }

        let plan = Self {
            format,
            engine: options.engine,
            maps: maps(options, format)?,
            size,
            spacing,
            x,
            z,
            range: options.range,
            tiles,
            only: options.tile,
            written: 0,
            numbered: options.tiles.is_some(),
            stem: stem.to_owned(),
            suffix: if options.exact_name {
                name[stem.len()..].to_owned()
            } else {
                format!(".{}", extension.unwrap_or(usual))
            },
        };
        if plan.engine == Some(Engine::Godot) {
            terrain3d::region_size(&plan)?;
        }
        if plan.has(Format::Props) {
            plan.props_region([0, 0])
                .check_for_props()
                .map_err(|error| Error::Invalid(format!("{error}; use tiles for more")))?;
        }
        Ok(plan)
    }

    /// The tiles to write, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.all_tiles().filter(|&tile| self.only.is_none_or(|only| only == tile)).skip(self.written)
    }

    /// What is left after so many tiles, which were written over `range` if they all share one.
    #[must_use]
    pub fn after(&self, written: usize, range: Option<[f64; 2]>) -> Self {
        Self { written: written.min(self.tiles().count() - 1), range: self.range.or(range), ..self.clone() }
    }

    /// Whether the files are few and small enough to be held all at once: no more than the largest single tile.
    pub fn fits_in_memory(&self) -> bool {
        let (count, side) = (self.tiles().count() as u64, self.size as u64 - 1);
        count <= 4096 && count * side * side <= (self.format.max_size() as u64).pow(2)
    }

    pub(super) fn all_tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let [cols, rows] = self.tiles;
        (0..rows).flat_map(move |row| (0..cols).map(move |col| [col, row]))
    }

    /// The main format, then the maps.
    pub(super) fn formats(&self) -> impl Iterator<Item = Format> {
        std::iter::once(self.format).chain(self.maps.iter().copied())
    }

    pub(super) fn has(&self, format: Format) -> bool {
        self.formats().any(|own| own == format)
    }

    /// Metres along a side of one tile.
    pub(super) fn extent(&self) -> f64 {
        (self.size - 1) as f64 * self.spacing
    }

    pub(super) fn step(&self) -> usize {
        step(self.size, self.tiles, self.engine)
    }

    /// Every tile is a part of one grid, so neighbours compute a common edge from the same numbers.
    pub(super) fn region(&self, tile: Tile) -> Region {
        self.part(tile, self.size, self.step(), self.spacing)
    }

    /// The tile's ground, up to where the next tile begins.
    pub(super) fn props_region(&self, tile: Tile) -> Region {
        self.part(tile, self.step() + 1, self.step(), self.spacing)
    }

    /// The tile's ground from edge to edge, in `size` samples a side.
    pub(super) fn resampled(&self, tile: Tile, size: usize) -> Region {
        if size == self.size {
            self.region(tile)
        } else {
            self.part(tile, size, size - 1, self.extent() / (size - 1) as f64)
        }
    }

    fn part(&self, [col, row]: Tile, size: usize, step: usize, spacing: f64) -> Region {
        Region::unchecked(self.x, self.z, size, spacing).shifted((col * step) as i64, (row * step) as i64)
    }

    /// Samples along a side of the splat maps. Unity's are a power of two, with their outermost on the terrain's edges.
    pub(super) fn splat_size(&self) -> usize {
        self.size - usize::from(self.engine == Some(Engine::Unity))
    }

    /// The last tile's south-east sample.
    pub(super) fn far_corner(&self) -> [f64; 2] {
        self.corner(self.tiles.map(|count| count - 1)).map(|edge| edge + self.extent())
    }

    /// The tile's north-west sample.
    pub(super) fn corner(&self, tile: Tile) -> [f64; 2] {
        self.region(tile).corner()
    }
}

/// Samples from the start of one tile to that of the next. Unreal and Terrain3D lay tiles side by side; all others want
/// them to share their edges.
fn step(size: usize, tiles: [usize; 2], engine: Option<Engine>) -> usize {
    size - usize::from(tiles == [1, 1] || !matches!(engine, Some(Engine::Unreal | Engine::Godot)))
}

fn main_format(options: &Options, extension: Option<&str>) -> Result<Format, Error> {
    let implied = extension.and_then(Format::from_extension);
    let format = match (options.engine, options.format, extension) {
        (Some(engine), Some(format), _) if format != engine.format() => {
            let (engine, needed, given) = (engine.title(), engine.format().name(), format.name());
            return Err(Error::Invalid(format!("{engine} takes {needed}, not {given}; leave the format out")));
        }
        (Some(engine), ..) => engine.format(),
        (None, Some(format), _) => format,
        (None, None, None) => Format::Png16,
        (None, None, Some(extension)) => implied.ok_or_else(|| {
            let formats = Format::ALL.map(Format::name).join(", ");
            Error::Invalid(format!("no format goes by .{extension}; set the format to one of {formats}"))
        })?,
    };
    if let (Some(extension), Some(_)) = (extension, implied) {
        let (kind, fitting) = (format.name(), format.extensions().join(" or ."));
        require!(format.has_extension(extension), "the name ends in .{extension}, but {kind} is saved as .{fitting}");
    }
    Ok(format)
}

fn maps(options: &Options, main: Format) -> Result<Vec<Format>, Error> {
    for map in &options.maps {
        let allowed = Format::MAPS.map(Format::name).join(", ");
        require!(Format::MAPS.contains(map), "maps has {}, but takes only {allowed}", map.name());
    }
    Ok(Format::MAPS.into_iter().filter(|map| *map != main && options.maps.contains(map)).collect())
}

fn tiles(options: &Options) -> Result<[usize; 2], Error> {
    let [cols, rows] = options.tiles.unwrap_or([1, 1]);
    let allowed = 1..=MAX_TILES;
    require!(
        allowed.contains(&cols) && allowed.contains(&rows),
        "tiles is {cols}x{rows}, but must be 1 to {MAX_TILES} each way"
    );
    if let Some([col, row]) = options.tile {
        require!(options.tiles.is_some(), "tile is {col},{row}, but tiles is not set");
        let (last_col, last_row) = (cols - 1, rows - 1);
        require!(col < cols && row < rows, "tile is {col},{row}, but tiles run from 0,0 to {last_col},{last_row}");
    }
    Ok([cols, rows])
}

fn spacing(options: &Options, size: usize) -> Result<f64, Error> {
    let (name, value, steps) = match (options.spacing, options.extent) {
        (Some(_), Some(_)) => return Err(Error::Invalid("set spacing or extent, not both".to_owned())),
        (None, Some(extent)) => ("extent", extent, size - 1),
        (spacing, None) => ("spacing", spacing.unwrap_or(1.0), 1),
    };
    let spacing = value / steps as f64;
    require!(spacing > 0.0 && spacing.is_finite(), "{name} is {value}, but must be a number above 0");
    Ok(spacing)
}

fn corner(options: &Options, [width, depth]: [f64; 2]) -> Result<[f64; 2], Error> {
    require!(options.center.is_none() || options.x.or(options.z).is_none(), "set center, or x and z, not both");
    let [middle_x, middle_z] = options.center.unwrap_or_default();
    let (x, z) = (options.x.unwrap_or(middle_x - width / 2.0), options.z.unwrap_or(middle_z - depth / 2.0));
    for (axis, start, length) in [("x", x, width), ("z", z, depth)] {
        check_span(axis, start, length).map_err(|error| Error::Invalid(error.to_string()))?;
    }
    Ok([x, z])
}

//! The flags that show data: scalars, clouds and volumes, and the guides that make a figure of them.

use clap::{Args, ValueEnum};
use scumble::glam::Vec3;
use scumble::import::Imported;
use scumble::{
    ColorBar, ColorMap, ColorScale, Content, EyeDome, NodeId, Palette, PointShape, ScaleBar, Scene, Size, TickedAxes,
    View, VolumeMode,
};

use crate::{Result, values};

#[derive(Args, Clone)]
#[command(next_help_heading = "Scalars, clouds and volumes")]
pub struct FigureFlags {
    /// Colour by the scalars of this name, which `inspect` lists, or by height
    #[arg(long, value_name = "NAME")]
    color_by: Option<String>,
    /// The palette of scalars and volumes, such as viridis, turbo, gray or coolwarm; with _r it is reversed
    #[arg(long, value_name = "NAME", value_parser = Palette::from_name)]
    palette: Option<Palette>,
    /// The values at its two ends [default: those of the data]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = values::range)]
    range: Option<[f64; 2]>,
    /// How values are spread over it [default: linear]
    #[arg(long, value_name = "SCALE")]
    color_scale: Option<Scale>,
    /// The diameter of points
    #[arg(long, value_name = "PIXELS", value_parser = values::positive)]
    point_size: Option<f64>,
    /// The shape of points [default: disc]
    #[arg(long, value_name = "SHAPE")]
    point_shape: Option<Shape>,
    /// Shade by depth, so that a cloud of points shows its shape
    #[arg(long)]
    eye_dome: bool,
    /// What a ray through a volume shows [default: composite; for masks and label maps, surface]
    #[arg(long, value_name = "MODE")]
    volume_mode: Option<VolumeStyle>,
    /// Show the surface of volumes at this value
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, value_parser = values::number, conflicts_with = "slice")]
    level: Option<f64>,
    /// Show a slice of volumes across x, y or z: through the middle, or from 0 to 1 as in z=0.25
    #[arg(long, value_name = "AXIS", value_parser = slice)]
    slice: Option<(Vec3, f32)>,
    /// Draw the legend of the colours
    #[arg(long)]
    color_bar: bool,
    /// Draw a bar of a round length
    #[arg(long)]
    scale_bar: bool,
    /// Draw axes with ticks around the scene
    #[arg(long)]
    axes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Scale {
    Linear,
    Log,
    Categories,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shape {
    Disc,
    Square,
    Sphere,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum VolumeStyle {
    Composite,
    Maximum,
    Surface,
    Slice,
}

impl From<VolumeStyle> for VolumeMode {
    fn from(style: VolumeStyle) -> Self {
        match style {
            VolumeStyle::Composite => Self::Composite,
            VolumeStyle::Maximum => Self::Maximum,
            VolumeStyle::Surface => Self::Surface,
            VolumeStyle::Slice => Self::Slice,
        }
    }
}

fn slice(text: &str) -> Result<(Vec3, f32), String> {
    let (axis, position) = text.split_once('=').unwrap_or((text, "0.5"));
    let axis = ["x", "y", "z"]
        .iter()
        .position(|it| axis.eq_ignore_ascii_case(it))
        .ok_or("expected x, y or z, or such as z=0.25")?;
    Ok((Vec3::AXES[axis], values::fraction(position)?))
}

impl FigureFlags {
    /// Whether they add any guide.
    pub fn guide(&self) -> bool {
        self.color_bar || self.scale_bar || self.axes
    }

    /// Drops those that suit only one set of values.
    #[cfg(feature = "viewer")]
    pub fn forget_data(&mut self) {
        (self.color_by, self.palette, self.range, self.color_scale, self.level) = Default::default();
    }

    fn changed(&self, map: ColorMap, scalars: Option<&str>) -> ColorMap {
        let scale = self.color_scale.map(|scale| match scale {
            Scale::Linear => ColorScale::Linear,
            Scale::Log => ColorScale::Log,
            Scale::Categories => ColorScale::Categories,
        });
        let map = self.palette.iter().cloned().fold(map.showing(scalars, scale), ColorMap::palette);
        self.range.into_iter().fold(map, ColorMap::range)
    }

    fn recolors(&self) -> bool {
        self.color_by.is_some() || self.palette.is_some() || self.range.is_some() || self.color_scale.is_some()
    }

    /// Returns whether the node is a volume.
    fn change_volume(&self, scene: &mut Scene, node: NodeId) -> Result<bool> {
        let Content::Volume(mut volume) = scene.content(node)?.clone() else { return Ok(false) };
        let implied = self.level.map(|_| VolumeMode::Surface).or(self.slice.map(|_| VolumeMode::Slice));
        volume.mode = self.volume_mode.map(Into::into).or(implied).unwrap_or(volume.mode);
        volume.level = self.level.or(volume.level);
        (volume.slice_normal, volume.slice_position) =
            self.slice.unwrap_or((volume.slice_normal, volume.slice_position));
        if self.recolors() && self.color_by.is_none() {
            let mut map = volume.color_map_in_effect();
            map.range = volume.color_map.as_ref().and_then(|own| own.range);
            volume.color_map = Some(self.changed(map, None));
        }
        Ok(scene.set_content(node, Content::Volume(volume)).map(|()| true)?)
    }

    /// Gives all that have the scalars one map. It is an error if none has them.
    fn recolor(&self, scene: &mut Scene, roots: &[NodeId]) -> Result {
        let mut maps = Vec::new();
        for &root in roots {
            let map = self.changed(scene.color_map(root)?.unwrap_or_default(), self.color_by.as_deref());
            maps.push(scene.set_color_map(root, map).and_then(|()| Ok((root, scene.color_map(root)?))));
        }
        if maps.iter().all(|it| it.is_err()) {
            return Ok(maps.into_iter().try_for_each(|it| it.map(drop))?);
        }
        let maps = Vec::from_iter(maps.into_iter().flatten().filter_map(|(root, map)| Some((root, map?))));
        for (root, map) in &maps {
            let ranges =
                maps.iter().filter(|(_, other)| other.scalars == map.scalars).filter_map(|(_, other)| other.range);
            let range = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            scene.set_color_map(*root, range.into_iter().fold(map.clone(), ColorMap::range))?;
        }
        Ok(())
    }

    pub fn apply(&self, scene: &mut Scene, files: &[Imported], view: &mut View) -> Result {
        let (mut others, changes_volumes) =
            (Vec::new(), self.volume_mode.is_some() || self.level.is_some() || self.slice.is_some());
        for root in files.iter().map(|file| file.root) {
            let mut has_volume = false;
            for node in
                if changes_volumes || self.recolors() { Vec::from_iter(scene.subtree(root)?) } else { Vec::new() }
            {
                has_volume |= self.change_volume(scene, node)?;
            }
            others.extend((!has_volume).then_some(root));
            let mut overrides = scene.overrides(root)?;
            overrides.point_size = self.point_size.map(|pixels| Size::Pixels(pixels as f32));
            overrides.point_shape = self.point_shape.map(|shape| match shape {
                Shape::Disc => PointShape::Disc,
                Shape::Square => PointShape::Square,
                Shape::Sphere => PointShape::Sphere,
            });
            scene.set_overrides(root, overrides)?;
        }
        if changes_volumes && others.len() == files.len() {
            crate::terminal::warn("no input has a volume, so the flags for volumes have no effect");
        }
        if self.color_by.is_some() {
            self.recolor(scene, &Vec::from_iter(files.iter().map(|file| file.root)))?;
        } else if self.recolors() && others.len() == files.len() {
            self.recolor(scene, &others)?;
        }
        view.eye_dome = view.eye_dome.or(self.eye_dome.then(EyeDome::default));
        let guides = &mut view.guides;
        guides.color_bars.extend((self.color_bar && guides.color_bars.is_empty()).then(ColorBar::default));
        guides.scale_bar = guides.scale_bar.take().or(self.scale_bar.then(ScaleBar::default));
        guides.axes = guides.axes.take().or(self.axes.then(TickedAxes::default));
        Ok(())
    }
}

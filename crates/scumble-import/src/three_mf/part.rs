//! One `.model` part. Its XML is read as a stream, as it has an element for every vertex and triangle.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use scumble_scene::Metadata;

use super::package::Package;
use super::properties::Properties;
use super::slicers;
use crate::error::{Brief, ErrorKind, Fault, Result};
use crate::importer::Importer;
use crate::xml::{self, Event, Tag};

#[derive(Default)]
pub(super) struct Part {
    pub metres_per_unit: f64,
    pub metadata: Metadata,
    pub objects: HashMap<u32, Object>,
    pub properties: Properties,
    pub build: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Object {
    pub id: u32,
    pub name: Option<String>,
    pub metadata: Metadata,
    /// The group and the index of the property that its triangles have by default.
    pub property: Option<(u32, u32)>,
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
    pub components: Vec<Reference>,
}

pub(super) struct Triangle {
    pub corners: [u32; 3],
    /// A group, and each corner's index in it.
    pub property: Option<(u32, [u32; 3])>,
    /// The filament that a slicer has painted it with, or 0.
    pub filament: u8,
}

/// An item or a component.
pub(super) struct Reference {
    pub part: Option<String>,
    pub id: u32,
    pub transform: DAffine3,
}

#[derive(Default)]
struct Reader<'a> {
    part: Part,
    open: Vec<Tag<'a>>,
    object: Option<Object>,
    /// Of the `<metadata>` that is open.
    text: String,
    left_out: Vec<&'static str>,
}

impl Part {
    pub fn read(importer: &mut Importer<'_>, archive: &mut Package<'_>, name: &str) -> Result<Self> {
        let file = archive.parts.read(name, importer.budget)?;
        let (text, mut reader) = (xml::text(importer, archive.path, &file), Reader::default());
        let walked = xml::walk(&text, importer.budget, |event| {
            match event {
                Event::Open(tag) => reader.open(tag)?,
                Event::Text(text) if reader.open.last().is_some_and(|tag| tag.name() == "metadata") => {
                    reader.text += &text
                }
                Event::Text(_) => {}
                Event::Close => reader.close(),
            }
            Ok(())
        });
        walked.map_err(|fault| fault.within(Brief(name)))?;
        reader.left_out.iter().for_each(|what| importer.warn(archive.path, format_args!("its {what} are left out")));
        Ok(reader.part)
    }
}

impl<'a> Reader<'a> {
    fn open(&mut self, tag: Tag<'a>) -> Result<()> {
        let parent = self.open.last().map_or("", |parent| parent.name());
        match (parent, tag.name(), &mut self.object) {
            ("vertices", "vertex", Some(object)) => object.vertices.push(vertex(tag)?),
            ("triangles", "triangle", Some(object)) => object.triangles.push(triangle(tag, object.property)?),
            ("components", "component", Some(object)) => object.components.push(reference(tag)?),
            ("", "model", _) => self.part.metres_per_unit = header(tag)?,
            ("", ..) => return Err(tag.fault("a 3MF part begins with <model>")),
            ("resources", "object", _) => self.object = Some(object(tag)?),
            ("build", "item", _) => self.part.build.push(reference(tag)?),
            ("mesh", "beamlattice", _) => self.left_out.push("beam lattices"),
            ("object", "displacementmesh" | "booleanshape" | "levelset", _) => {
                self.left_out.push("displaced, boolean and implicit shapes")
            }
            _ => self.part.properties.read(parent, tag)?,
        }
        self.open.push(tag);
        Ok(())
    }

    fn close(&mut self) {
        let Some(tag) = self.open.pop() else { return };
        match (self.open.last().map_or("", |parent| parent.name()), tag.name()) {
            ("resources", "object") => self.part.objects.extend(self.object.take().map(|object| (object.id, object))),
            (parent, "metadata") => {
                let text = std::mem::take(&mut self.text);
                let owner = self.object.as_mut().map(|object| &mut object.metadata);
                let owner = owner.or((parent == "model").then_some(&mut self.part.metadata));
                if let Some((metadata, name)) = owner.zip(tag.attribute("name")).filter(|_| !text.trim().is_empty()) {
                    *metadata = std::mem::take(metadata).with(name, text.trim());
                }
            }
            _ => {}
        }
    }
}

/// Checks the extensions that `<model>` requires, and returns its unit in metres.
fn header(model: Tag<'_>) -> Result<f64> {
    for prefix in model.attribute("requiredextensions").unwrap_or_default().split_whitespace().take(64) {
        let namespace = model.attribute(prefix).unwrap_or(prefix.into());
        if !["/core/", "/material/", "/production/", "/slice/", "/trianglesets/"]
            .iter()
            .any(|known| namespace.contains(known))
        {
            let cause = format!("it requires the extension {}, which is not supported", Brief(&namespace));
            return Err(Fault::new(ErrorKind::RequiredExtension, cause));
        }
    }
    match model.attribute("unit").as_deref().map(str::trim) {
        Some("micron") => Ok(1e-6),
        Some("millimeter") | None => Ok(1e-3),
        Some("centimeter") => Ok(1e-2),
        Some("inch") => Ok(0.0254),
        Some("foot") => Ok(0.3048),
        Some("meter") => Ok(1.0),
        Some(other) => Err(model.fault(format_args!("its unit {} is not known", Brief(other)))),
    }
}

fn object(tag: Tag<'_>) -> Result<Object> {
    let facts = ["UUID", "partnumber"].into_iter().filter_map(|key| Some((key, tag.attribute(key)?)));
    Ok(Object {
        id: tag.index_in(&tag.require("id")?)?,
        name: tag.attribute("name").filter(|name| !name.is_empty()).map(Into::into),
        metadata: facts.collect(),
        property: tag.index("pid")?.zip(tag.index("pindex")?.or(Some(0))),
        ..Object::default()
    })
}

fn vertex(tag: Tag<'_>) -> Result<DVec3> {
    let mut vertex = DVec3::NAN;
    for attribute in tag.attributes() {
        let (name, value) = attribute?;
        if let Some(axis) = ["x", "y", "z"].iter().position(|axis| *axis == name) {
            vertex[axis] = tag.number_in(&value)?;
        }
    }
    if vertex.is_finite() { Ok(vertex) } else { Err(tag.fault("it needs a finite x, y and z")) }
}

fn triangle(tag: Tag<'_>, of_object: Option<(u32, u32)>) -> Result<Triangle> {
    let (mut numbers, mut filament) = ([None; 7], 0);
    for attribute in tag.attributes() {
        let (name, value) = attribute?;
        match ["v1", "v2", "v3", "pid", "p1", "p2", "p3"].iter().position(|known| *known == name) {
            Some(place) => numbers[place] = Some(tag.index_in(&value)?),
            None if matches!(name, "paint_color" | "mmu_segmentation") => filament = slicers::painted_filament(&value),
            None => {}
        }
    }
    let [Some(a), Some(b), Some(c), group, first, second, third] = numbers else {
        return Err(tag.fault("it needs v1, v2 and v3"));
    };
    let own = group
        .or(of_object.map(|(group, _)| group))
        .zip(first.map(|it| [it, second.unwrap_or(it), third.unwrap_or(it)]));
    Ok(Triangle { corners: [a, b, c], property: own.or(of_object.map(|(group, index)| (group, [index; 3]))), filament })
}

fn reference(tag: Tag<'_>) -> Result<Reference> {
    let transform = tag.array("transform")?.map_or(DAffine3::IDENTITY, |numbers| DAffine3::from_cols_array(&numbers));
    Ok(Reference {
        part: tag.attribute("path").map(Into::into),
        id: tag.index_in(&tag.require("objectid")?)?,
        transform,
    })
}

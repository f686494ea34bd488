//! Objects in the format of the COCO data set.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::file;
use super::objects::{Mask, Objects, SeenObject};
use crate::error::Result;

/// The annotations of some pictures, which become one COCO file.
///
/// Each object that shows and has a class label is an annotation, and that label is its category. In a scene without class labels
/// all are of category 0. Besides COCO's own keys, an image has its `camera` and an annotation its pose and `visible_fraction`.
#[derive(Debug, Clone, Default)]
pub struct Coco {
    images: Vec<Value>,
    annotations: Vec<Value>,
    categories: BTreeMap<u32, String>,
}

/// COCO's runs: column by column, of pixels outside and inside in turn.
fn runs(mask: &Mask) -> Value {
    let [width, height] = mask.size();
    let mut places = Vec::from_iter(mask.indices().iter().map(|index| index % width * height + index / width));
    places.sort_unstable();
    let (mut counts, mut end) = (Vec::new(), 0);
    for run in places.chunk_by(|a, b| a + 1 == *b) {
        counts.extend([run[0] - end, run.len() as u32]);
        end = run[0] + run.len() as u32;
    }
    counts.extend((end < width * height).then(|| width * height - end));
    json!({ "size": [height, width], "counts": counts })
}

/// As OpenCV has it, with matrices row by row.
fn camera(objects: &Objects) -> Value {
    let (rotation, translation) = objects.camera.to_extrinsics();
    let lens = objects.camera.projection.to_intrinsics(objects.size);
    let model = lens
        .map(|it| if matches!(it.distortion, scumble_scene::Distortion::Fisheye(_)) { "fisheye" } else { "standard" });
    json!({
        "model": model,
        "K": lens.map(|lens| lens.matrix()),
        "distortion": lens.map(|lens| lens.distortion.coefficients().to_vec()),
        "R": rotation.transpose().to_cols_array(),
        "t": translation.to_array(),
    })
}

impl Coco {
    /// No pictures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the category of a class label. Otherwise it has the name of the first object that was seen of it.
    pub fn name_category(&mut self, class_label: u32, name: impl Into<String>) {
        self.categories.insert(class_label, name.into());
    }

    /// Adds a picture with an id and the name of its file, and its objects.
    pub fn add(&mut self, id: u32, file_name: &str, objects: &Objects) {
        let [width, height] = objects.size;
        self.images.push(
            json!({ "id": id, "file_name": file_name, "width": width, "height": height, "camera": camera(objects) }),
        );
        for seen @ SeenObject { object, mask, .. } in
            objects.classified().filter(|seen| !seen.mask.indices().is_empty())
        {
            let name = seen.name.clone().filter(|_| object.class_label != 0);
            self.categories.entry(object.class_label).or_insert_with(|| name.unwrap_or_else(|| "object".into()));
            self.annotations.push(json!({
                "id": self.annotations.len() + 1,
                "image_id": id,
                "category_id": object.class_label,
                "iscrowd": 0,
                "area": mask.indices().len(),
                "bbox": mask.bounds(),
                "segmentation": runs(mask),
                "name": seen.name,
                "instance_label": object.instance_label,
                "visible_fraction": seen.visible_fraction(),
                "unoccluded_bbox": seen.unoccluded_mask.bounds(),
                "unoccluded_segmentation": runs(&seen.unoccluded_mask),
                "position": object.position.to_array(),
                "rotation": object.rotation.to_array(),
                "corners": object.corners().map(|corner| corner.to_array()),
            }));
        }
    }

    /// Writes the file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let categories = Vec::from_iter(self.categories.iter().map(|(id, name)| json!({ "id": id, "name": name })));
        let Self { images, annotations, .. } = self;
        let document = json!({ "info": {}, "licenses": [], "images": images, "annotations": annotations, "categories": categories });
        file::stage_json(path.as_ref(), &document)?.commit()
    }
}

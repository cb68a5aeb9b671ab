//! The resources of one run, and the descriptor sets that show them to shaders.

use std::collections::BTreeMap;

use ash::vk::{self, DescriptorType};

use super::arguments::{Arguments, Resource, Scalar};
use super::device::{Buffer, Device, Image};

#[derive(Default)]
pub struct Descriptors {
    pub layouts: Vec<vk::DescriptorSetLayout>,
    pub sets: Vec<vk::DescriptorSet>,
    pub push: Vec<u8>,
    written_images: Vec<Image>,
    outputs: Vec<(Scalar, Buffer)>,
}

impl Descriptors {
    pub fn new(device: &Device, arguments: &Arguments) -> Self {
        let mut this = Self::default();
        let resources = &arguments.resources;
        for set in 0..=resources.iter().map(|resource| resource.set).max().unwrap_or(0) {
            this.add_set(device, resources.iter().filter(|resource| resource.set == set));
        }
        let mut filled = BTreeMap::new();
        for resource in resources {
            let element = filled.entry((resource.set, resource.binding)).or_insert(0);
            this.bind(device, resource, *element);
            *element += 1;
        }
        for data in &arguments.addressed {
            let buffer = device.buffer(&data.bytes);
            this.push.extend(device.address(&buffer).to_le_bytes());
            this.outputs.push((data.scalar, buffer));
        }
        this.push.extend(&arguments.push);
        this
    }

    fn add_set<'a>(&mut self, device: &Device, resources: impl Iterator<Item = &'a Resource>) {
        let mut bindings = BTreeMap::new();
        let mut sizes = Vec::new();
        for resource in resources {
            let empty = vk::DescriptorSetLayoutBinding::default()
                .binding(resource.binding)
                .descriptor_type(resource.kind)
                .stage_flags(vk::ShaderStageFlags::ALL);
            bindings.entry(resource.binding).or_insert(empty).descriptor_count += 1;
            sizes.push(vk::DescriptorPoolSize { ty: resource.kind, descriptor_count: 1 });
        }
        let bindings: Vec<_> = bindings.into_values().collect();
        let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool has room for exactly this layout.
        unsafe {
            let layout = [device.raw.create_descriptor_set_layout(&layout, None).unwrap()];
            let pool = device.raw.create_descriptor_pool(&pool, None).unwrap();
            let request =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layout);
            self.sets.extend(device.raw.allocate_descriptor_sets(&request).unwrap());
            self.layouts.extend(layout);
        }
    }

    /// Offers the resource in all three forms; the driver reads the one that its kind asks for.
    fn bind(&mut self, device: &Device, resource: &Resource, element: u32) {
        let (kind, scalar) = (resource.kind, resource.data.scalar);
        let buffer = device.buffer(&resource.data.bytes);
        let has_image = matches!(
            kind,
            DescriptorType::SAMPLED_IMAGE
                | DescriptorType::STORAGE_IMAGE
                | DescriptorType::COMBINED_IMAGE_SAMPLER
        );
        let image = has_image.then(|| device.image(&buffer, resource.width, scalar.format()));
        let texels = vk::BufferViewCreateInfo::default()
            .buffer(buffer.raw)
            .format(scalar.format())
            .range(vk::WHOLE_SIZE);
        let as_buffer =
            [vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(vk::WHOLE_SIZE)];
        // SAFETY: the set's layout has this element, with this kind.
        unsafe {
            let as_texels = [device.raw.create_buffer_view(&texels, None).unwrap()];
            let as_image = [vk::DescriptorImageInfo {
                sampler: device.raw.create_sampler(&Default::default(), None).unwrap(),
                image_view: image.as_ref().map(|image| image.view).unwrap_or_default(),
                image_layout: vk::ImageLayout::GENERAL,
            }];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(self.sets[resource.set])
                .dst_binding(resource.binding)
                .dst_array_element(element)
                .descriptor_type(kind)
                .buffer_info(&as_buffer)
                .texel_buffer_view(&as_texels)
                .image_info(&as_image);
            device.raw.update_descriptor_sets(&[write], &[]);
        }
        if matches!(
            kind,
            DescriptorType::STORAGE_BUFFER
                | DescriptorType::STORAGE_TEXEL_BUFFER
                | DescriptorType::STORAGE_IMAGE
        ) {
            self.written_images.extend(image);
            self.outputs.push((scalar, buffer));
        }
    }

    pub fn read_back(&self, device: &Device) {
        for image in &self.written_images {
            device.read_back(image);
        }
    }

    /// One line for each resource that shaders can write.
    pub fn results(&self) -> Vec<String> {
        self.outputs.iter().map(|(scalar, buffer)| scalar.show(&buffer.contents())).collect()
    }
}

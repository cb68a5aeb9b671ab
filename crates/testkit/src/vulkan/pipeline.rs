//! Records one dispatch or one draw.

use ash::vk::{self, PipelineBindPoint, ShaderStageFlags};

use super::arguments::{Arguments, Scalar};
use super::descriptors::Descriptors;
use super::device::{Buffer, Device, TEXEL_BYTES};

struct Run<'a> {
    device: &'a Device,
    arguments: &'a Arguments,
    descriptors: &'a Descriptors,
    layout: vk::PipelineLayout,
    constants: vk::SpecializationInfo<'a>,
}

/// Returns the buffer that will hold the pixels, if the run is a draw.
pub fn record(device: &Device, arguments: &Arguments, descriptors: &Descriptors) -> Option<Buffer> {
    let (mut entries, mut values) = (Vec::new(), Vec::<u8>::new());
    for (id, bytes) in &arguments.constants {
        entries.push(vk::SpecializationMapEntry {
            constant_id: *id,
            offset: values.len() as u32,
            size: bytes.len(),
        });
        values.extend(bytes);
    }
    let push = [vk::PushConstantRange::default().stage_flags(ShaderStageFlags::ALL).size(128)];
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&descriptors.layouts)
        .push_constant_ranges(&push);
    // SAFETY: the layouts are this device's.
    let layout = unsafe { device.raw.create_pipeline_layout(&info, None) }.unwrap();
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
    let run = Run { device, arguments, descriptors, layout, constants };
    match &arguments.modules[..] {
        [compute] => {
            run.dispatch(compute);
            None
        }
        [vertex, fragment] => Some(run.draw(vertex, fragment)),
        _ => panic!("run-shader takes a compute shader, or a vertex and a fragment shader"),
    }
}

impl Run<'_> {
    fn stage(
        &self,
        stage: ShaderStageFlags,
        code: &[u32],
    ) -> vk::PipelineShaderStageCreateInfo<'_> {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: the caller of `run_shader` vouches for the module.
        let module = unsafe { self.device.raw.create_shader_module(&info, None) }.unwrap();
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .module(module)
            .name(c"main")
            .specialization_info(&self.constants)
    }

    fn bind(&self, point: PipelineBindPoint, pipeline: vk::Pipeline) {
        let Device { raw, commands } = self.device;
        self.device.barrier(&[]);
        // SAFETY: pipeline and sets were made for this layout.
        unsafe {
            raw.cmd_bind_pipeline(*commands, point, pipeline);
            raw.cmd_bind_descriptor_sets(
                *commands,
                point,
                self.layout,
                0,
                &self.descriptors.sets,
                &[],
            );
            if !self.descriptors.push.is_empty() {
                raw.cmd_push_constants(
                    *commands,
                    self.layout,
                    ShaderStageFlags::ALL,
                    0,
                    &self.descriptors.push,
                );
            }
        }
    }

    fn dispatch(&self, code: &[u32]) {
        let Device { raw, commands } = self.device;
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(self.stage(ShaderStageFlags::COMPUTE, code))
            .layout(self.layout);
        // SAFETY: the command buffer is recording, and the pipeline is bound before its use.
        unsafe {
            let pipelines = raw.create_compute_pipelines(Default::default(), &[info], None);
            self.bind(PipelineBindPoint::COMPUTE, pipelines.unwrap()[0]);
            raw.cmd_dispatch(*commands, self.arguments.groups, 1, 1);
        }
    }

    fn draw(&self, vertex: &[u32], fragment: &[u32]) -> Buffer {
        let Device { raw, commands } = self.device;
        let size = self.arguments.size;
        let area = vk::Rect2D::from(vk::Extent2D { width: size, height: size });
        let pixels = self.device.buffer(&vec![0; (size * size) as usize * TEXEL_BYTES]);
        let target = self.device.image(&pixels, size, Scalar::F32.format());
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(target.view)
            .image_layout(vk::ImageLayout::GENERAL)];
        let rendering = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&attachments);
        let stages = [
            self.stage(ShaderStageFlags::VERTEX, vertex),
            self.stage(ShaderStageFlags::FRAGMENT, fragment),
        ];
        self.bind(PipelineBindPoint::GRAPHICS, self.graphics_pipeline(&stages, area));
        // SAFETY: the command buffer is recording, and each attribute has a buffer.
        unsafe {
            for (location, data) in (0..).zip(&self.arguments.attributes) {
                raw.cmd_bind_vertex_buffers(
                    *commands,
                    location,
                    &[self.device.buffer(&data.bytes).raw],
                    &[0],
                );
            }
            raw.cmd_begin_rendering(*commands, &rendering);
            raw.cmd_draw(*commands, self.arguments.vertices, 1, 0, 0);
            raw.cmd_end_rendering(*commands);
        }
        self.device.read_back(&target);
        pixels
    }

    fn graphics_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        area: vk::Rect2D,
    ) -> vk::Pipeline {
        let (bindings, attributes): (Vec<_>, Vec<_>) = (0..)
            .zip(&self.arguments.attributes)
            .map(|(location, data)| {
                let binding = vk::VertexInputBindingDescription::default()
                    .binding(location)
                    .stride(TEXEL_BYTES as u32);
                let attribute = vk::VertexInputAttributeDescription::default()
                    .location(location)
                    .binding(location)
                    .format(data.scalar.format());
                (binding, attribute)
            })
            .unzip();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let side = area.extent.width as f32;
        let (viewports, scissors) =
            ([vk::Viewport::default().width(side).height(side).max_depth(1.0)], [area]);
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let masks = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
        let formats = [Scalar::F32.format()];
        let mut rendering =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut rendering);
        // SAFETY: every structure outlives the call.
        unsafe { self.device.raw.create_graphics_pipelines(Default::default(), &[info], None) }
            .unwrap()[0]
    }
}

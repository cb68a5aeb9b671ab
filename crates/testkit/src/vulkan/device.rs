//! A lavapipe device with every core feature on, one open command buffer, and its memory.
//!
//! Objects live until the process ends, which for a test is soon.

use std::sync::OnceLock;

use ash::vk;

use crate::tools_dir;

/// Every image has four channels of 32 bits.
pub const TEXEL_BYTES: usize = 16;

pub struct Device {
    pub raw: ash::Device,
    pub commands: vk::CommandBuffer,
}

/// A buffer that the host can read.
pub struct Buffer {
    pub raw: vk::Buffer,
    mapped: *const u8,
    size: usize,
}

/// An image, and the buffer that it is filled from and read back to.
pub struct Image {
    pub view: vk::ImageView,
    raw: vk::Image,
    staging: vk::Buffer,
    region: vk::BufferImageCopy,
}

impl Buffer {
    pub fn contents(&self) -> Vec<u8> {
        // SAFETY: the coherent mapping is `size` bytes long and is never unmapped.
        unsafe { std::slice::from_raw_parts(self.mapped, self.size) }.to_vec()
    }
}

/// Opens the driver itself, so that no loader picks another.
fn instance() -> &'static ash::Instance {
    static DRIVER: OnceLock<(libloading::Library, ash::Instance)> = OnceLock::new();
    let (_, instance) = DRIVER.get_or_init(|| {
        let path = tools_dir().join("spirv/lib/libvulkan_lvp.so");
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: the library is a Vulkan driver, whose entry has this type, and it stays loaded.
        unsafe {
            let library =
                libloading::Library::new(path).expect("no lavapipe: run `cargo xtask setup`");
            let get_instance_proc_addr = *library.get(b"vk_icdGetInstanceProcAddr").unwrap();
            let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
            (library, entry.create_instance(&info, None).unwrap())
        }
    });
    instance
}

impl Device {
    pub fn open() -> Self {
        let instance = instance();
        let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut v11)
            .push_next(&mut v12)
            .push_next(&mut v13);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [ash::khr::shader_maximal_reconvergence::NAME.as_ptr()];
        // SAFETY: each handle comes from the call before, and each structure outlives its call.
        unsafe {
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            instance.get_physical_device_features2(physical, &mut features);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .push_next(&mut features);
            let raw = instance.create_device(physical, &info, None).unwrap();
            let pool = raw.create_command_pool(&Default::default(), None).unwrap();
            let request =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = raw.allocate_command_buffers(&request).unwrap()[0];
            raw.begin_command_buffer(commands, &Default::default()).unwrap();
            Self { raw, commands }
        }
    }

    /// Lavapipe has one memory type, and it is coherent with the host.
    fn allocate(&self, needs: vk::MemoryRequirements) -> vk::DeviceMemory {
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).push_next(&mut flags);
        // SAFETY: the device is open.
        unsafe { self.raw.allocate_memory(&info, None) }.unwrap()
    }

    pub fn address(&self, buffer: &Buffer) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.raw);
        // SAFETY: each buffer, and its memory, is made to have an address.
        unsafe { self.raw.get_buffer_device_address(&info) }
    }

    pub fn buffer(&self, bytes: &[u8]) -> Buffer {
        const EVERY_CORE_USE: vk::BufferUsageFlags = vk::BufferUsageFlags::from_raw(0xff);
        let usage = EVERY_CORE_USE | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        // SAFETY: the mapping covers the buffer, which is as long as `bytes`.
        unsafe {
            let raw = self.raw.create_buffer(&info, None).unwrap();
            let memory = self.allocate(self.raw.get_buffer_memory_requirements(raw));
            self.raw.bind_buffer_memory(raw, memory, 0).unwrap();
            let mapped = self.raw.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default());
            let mapped = mapped.unwrap().cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Buffer { raw, mapped, size: bytes.len() }
        }
    }

    /// A 2D image in the general layout, with the texels of `staging`.
    pub fn image(&self, staging: &Buffer, width: u32, format: vk::Format) -> Image {
        const EVERY_COLOUR_USE: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(0x1f);
        let (colour, general) = (vk::ImageAspectFlags::COLOR, vk::ImageLayout::GENERAL);
        let height = (staging.size / TEXEL_BYTES) as u32 / width;
        let extent = vk::Extent3D { width, height, depth: 1 };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(EVERY_COLOUR_USE);
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(colour).level_count(1).layer_count(1);
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(colour).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent);
        // SAFETY: the handles are this device's, and the region lies within image and buffer.
        unsafe {
            let raw = self.raw.create_image(&info, None).unwrap();
            let memory = self.allocate(self.raw.get_image_memory_requirements(raw));
            self.raw.bind_image_memory(raw, memory, 0).unwrap();
            self.barrier(&[vk::ImageMemoryBarrier::default()
                .image(raw)
                .subresource_range(whole)
                .new_layout(general)]);
            self.raw.cmd_copy_buffer_to_image(self.commands, staging.raw, raw, general, &[region]);
            let view = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(whole);
            let view = self.raw.create_image_view(&view, None).unwrap();
            Image { view, raw, staging: staging.raw, region }
        }
    }

    /// Copies `image` to the buffer that it was made from.
    pub fn read_back(&self, image: &Image) {
        self.barrier(&[]);
        // SAFETY: the region is the one that filled the image.
        unsafe {
            self.raw.cmd_copy_image_to_buffer(
                self.commands,
                image.raw,
                vk::ImageLayout::GENERAL,
                image.staging,
                &[image.region],
            );
        }
    }

    /// Orders everything before against everything after.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let stages = vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST;
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        // SAFETY: the command buffer is recording.
        unsafe {
            self.raw.cmd_pipeline_barrier(
                self.commands,
                stages,
                stages,
                Default::default(),
                &memory,
                &[],
                images,
            );
        }
    }

    /// Runs the recorded commands and waits for them.
    pub fn finish(&self) {
        self.barrier(&[]);
        let commands = [self.commands];
        let work = [vk::SubmitInfo::default().command_buffers(&commands)];
        // SAFETY: everything that the commands use is still alive.
        unsafe {
            self.raw.end_command_buffer(self.commands).unwrap();
            let queue = self.raw.get_device_queue(0, 0);
            self.raw.queue_submit(queue, &work, vk::Fence::null()).unwrap();
            self.raw.queue_wait_idle(queue).unwrap();
        }
    }
}

//! The command line of `run-shader`, and the numbers that it reads and prints.

use std::fs::File;
use std::path::Path;

use ash::vk::{self, DescriptorType};

#[derive(Clone, Copy)]
pub struct Scalar {
    kind: char,
    bytes: usize,
}

pub struct Data {
    pub scalar: Scalar,
    pub bytes: Vec<u8>,
}

pub struct Resource {
    pub set: usize,
    pub binding: u32,
    pub kind: DescriptorType,
    pub width: u32,
    pub data: Data,
}

#[derive(Default)]
pub struct Arguments {
    pub modules: Vec<Vec<u32>>,
    pub groups: u32,
    pub size: u32,
    pub vertices: u32,
    pub push: Vec<u8>,
    pub addressed: Vec<Data>,
    pub constants: Vec<(u32, Vec<u8>)>,
    pub attributes: Vec<Data>,
    pub resources: Vec<Resource>,
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.parse().unwrap_or_else(|_| panic!("`{text}` is not a number"))
}

impl Scalar {
    pub const F32: Self = Self { kind: 'f', bytes: 4 };

    fn parse(name: &str) -> Self {
        let kind = name.chars().next().expect("data starts with its type");
        Self { kind, bytes: number::<usize>(&name[1..]) / 8 }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match (self.kind, self.bytes) {
            ('f', 4) => number::<f32>(text).to_le_bytes().into(),
            ('f', _) => number::<f64>(text).to_le_bytes().into(),
            _ => number::<i128>(text).to_le_bytes()[..self.bytes].into(),
        }
    }

    pub fn show(self, bytes: &[u8]) -> String {
        let spare = 64 - 8 * self.bytes;
        let one = |item: &[u8]| {
            let bits = item.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match (self.kind, self.bytes) {
                ('f', 4) => f32::from_bits(bits as u32).to_string(),
                ('f', _) => f64::from_bits(bits).to_string(),
                ('i', _) => ((bits << spare) as i64 >> spare).to_string(),
                _ => bits.to_string(),
            }
        };
        bytes.chunks(self.bytes).map(one).collect::<Vec<_>>().join(" ")
    }

    pub fn format(self) -> vk::Format {
        match self.kind {
            'f' => vk::Format::R32G32B32A32_SFLOAT,
            'i' => vk::Format::R32G32B32A32_SINT,
            _ => vk::Format::R32G32B32A32_UINT,
        }
    }
}

impl Data {
    fn parse(text: &str) -> Self {
        let mut first = None;
        let mut bytes = Vec::new();
        for part in text.split('+') {
            let (name, rest) = part.split_once([':', '*']).expect("data has a type and values");
            let scalar = Scalar::parse(name);
            first.get_or_insert(scalar);
            if part.contains('*') {
                bytes.resize(bytes.len() + number::<usize>(rest) * scalar.bytes, 0);
            } else {
                bytes.extend(rest.split(',').flat_map(|value| scalar.encode(value)));
            }
        }
        Self { scalar: first.unwrap_or(Scalar::F32), bytes }
    }
}

impl Resource {
    fn parse(place: &str, kind: &str, data: &str) -> Self {
        let (set, binding) = place.split_once('.').unwrap_or(("0", place));
        let name = kind.trim_end_matches(|c: char| c.is_ascii_digit());
        Self {
            set: number(set),
            binding: number(binding),
            width: kind[name.len()..].parse().unwrap_or(1),
            kind: match name {
                "buffer" => DescriptorType::STORAGE_BUFFER,
                "uniform" => DescriptorType::UNIFORM_BUFFER,
                "sampler" => DescriptorType::SAMPLER,
                "texels" => DescriptorType::UNIFORM_TEXEL_BUFFER,
                "rwtexels" => DescriptorType::STORAGE_TEXEL_BUFFER,
                "texture" => DescriptorType::SAMPLED_IMAGE,
                "rwtexture" => DescriptorType::STORAGE_IMAGE,
                "combined" => DescriptorType::COMBINED_IMAGE_SAMPLER,
                _ => panic!("`{kind}` is not a kind of descriptor"),
            },
            data: Data::parse(data),
        }
    }
}

impl Arguments {
    pub fn parse(dir: &Path, line: &str) -> Self {
        let mut this = Self { groups: 1, size: 2, vertices: 3, ..Self::default() };
        for word in line.split_whitespace() {
            match word.split('=').collect::<Vec<_>>()[..] {
                [path] => {
                    let words = File::open(dir.join(path))
                        .and_then(|mut file| ash::util::read_spv(&mut file));
                    this.modules.push(words.unwrap_or_else(|error| panic!("{path}: {error}")));
                }
                ["--groups", count] => this.groups = number(count),
                ["--size", count] => this.size = number(count),
                ["--vertices", count] => this.vertices = number(count),
                ["push", data] => this.push = Data::parse(data).bytes,
                ["addressed", data] => this.addressed.push(Data::parse(data)),
                ["attribute", data] => this.attributes.push(Data::parse(data)),
                ["spec", id, data] => this.constants.push((number(id), Data::parse(data).bytes)),
                [place, kind] => this.resources.push(Resource::parse(place, kind, "f32*4")),
                [place, kind, data] => this.resources.push(Resource::parse(place, kind, data)),
                _ => panic!("`{word}` is not an argument of run-shader"),
            }
        }
        this
    }
}

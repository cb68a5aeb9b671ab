//! Functions whose blocks branch anywhere: irreducible loops, early exits and shared switch arms.

use rspv_testkit::Random;

/// Each block stirs its number into a hash, so the result tells the path. Only edges that go back
/// cost fuel, so that the forward shape of the graph is free.
pub fn program(random: &mut Random) -> String {
    let count = 3 + random.below(14);
    let mut text = String::from(
        "define internal void @program(ptr %data) {
        entry:
          %hash = alloca i32
          %fuel = alloca i32
          %seed = load i32, ptr %data
          store i32 %seed, ptr %hash
          store i32 12, ptr %fuel
          br label %b0\n",
    );
    for block in 0..count {
        let slot = 1 + block;
        text += &format!(
            "b{block}:
              %old{block} = load i32, ptr %hash
              %scaled{block} = mul i32 %old{block}, 2654435761
              %new{block} = add i32 %scaled{block}, {slot}
              store i32 %new{block}, ptr %hash
              %slot{block} = getelementptr i32, ptr %data, i32 {slot}
              store i32 %new{block}, ptr %slot{block}
              %pick{block} = lshr i32 %new{block}, 30
              %test{block} = icmp slt i32 %new{block}, 0
              {}
            back{block}:
              %had{block} = load i32, ptr %fuel
              %left{block} = sub i32 %had{block}, 1
              store i32 %left{block}, ptr %fuel
              %goes{block} = icmp sgt i32 %left{block}, 0
              br i1 %goes{block}, label %b{}, label %b{}\n",
            terminator(random, block, count),
            random.below(block + 1),
            block + 1 + random.below(count - block),
        );
    }
    text + &format!(
        "b{count}:\n %last = load i32, ptr %hash\n store i32 %last, ptr %data\n ret void\n}}\n"
    )
}

fn terminator(random: &mut Random, block: usize, count: usize) -> String {
    let kind = random.below(12);
    let mut target = || match random.below(4) {
        0 => format!("label %back{block}"),
        _ => format!("label %b{}", block + 1 + random.below((count - block).min(4))),
    };
    match kind {
        0 if block > 1 => "ret void".into(),
        1 => format!("br {}", target()),
        2..=4 => format!(
            "switch i32 %pick{block}, {} [ i32 0, {} i32 1, {} i32 3, {} ]",
            target(),
            target(),
            target(),
            target()
        ),
        _ => format!("br i1 %test{block}, {}, {}", target(), target()),
    }
}

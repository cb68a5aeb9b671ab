//! LLVM 15 to 20 write constant expressions that LLVM 22 cannot parse, such as `and (…)`. In a function,
//! each becomes an instruction at its start, and so does any expression around one.

use crate::respell::IN_WORDS;

const REMOVED_BINARY: &str =
    "and or mul shl lshr ashr udiv sdiv urem srem fadd fsub fmul fdiv frem icmp fcmp";
const REMOVED_OTHERS: &str = "zext sext fptrunc fpext fptoui fptosi uitofp sitofp select fneg";
const KEPT_BINARY: &str = "add sub xor";
const KEPT_OTHERS: &str = "trunc ptrtoint inttoptr bitcast addrspacecast getelementptr \
                           extractelement insertelement shufflevector";

fn is_among(word: &[u8], lists: [&str; 2]) -> bool {
    lists.iter().flat_map(|list| list.split(' ')).any(|known| known.as_bytes() == word)
}

/// How long the flags after an opcode are, if a parenthesis follows them and so makes a constant.
fn flags_before_parenthesis(rest: &[u8]) -> Option<usize> {
    const LONGEST: usize = " inbounds nuw nusw ".len();
    let is_flag = |&&byte: &&u8| byte == b' ' || byte.is_ascii_lowercase();
    let len = rest.iter().take(LONGEST).take_while(is_flag).count();
    (rest.get(len) == Some(&b'(') && rest[..len].ends_with(b" ")).then_some(len)
}

/// Whether `word`, before `rest`, starts such an expression.
#[inline]
pub fn is_old(word: &[u8], rest: &[u8]) -> bool {
    flags_before_parenthesis(rest).is_some() && is_among(word, [REMOVED_BINARY, REMOVED_OTHERS])
}

/// The same text, in the same lines, with no such expression in a function. The depth of its
/// brackets must have been checked.
pub fn compute_in_functions(text: &[u8]) -> Vec<u8> {
    let (mut output, mut hoisted) = (Vec::with_capacity(text.len()), Hoisted::default());
    // Where the code of the current function starts, and whether its first line is yet to come.
    let (mut start, mut is_first) = (None, false);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match start {
            None if line.starts_with(b"define ") => {
                (start, is_first) = (Some(output.len() + line.len()), true);
                output.extend(line);
            }
            None => output.extend(line),
            Some(at) if line.starts_with(b"}") => {
                output.splice(at..at, hoisted.code.drain(..));
                output.extend(line);
                start = None;
            }
            Some(at) => {
                let label = line.iter().position(|&byte| byte == b':');
                let label = label.filter(|_| is_first && !line.starts_with(b" "));
                start = Some(label.map_or(at, |colon| at + colon + 1));
                is_first = false;
                output.extend(hoisted.replace_in(line));
            }
        }
    }
    output
}

/// The instructions for one function.
#[derive(Default)]
struct Hoisted {
    code: Vec<u8>,
    count: usize,
}

impl Hoisted {
    /// `text` with the name of an instruction in place of each expression that must be one.
    fn replace_in(&mut self, mut text: &[u8]) -> Vec<u8> {
        let mut output = Vec::with_capacity(text.len());
        while let Some(&first) = text.first() {
            let is_in_name = |&&byte: &&u8| IN_WORDS[usize::from(byte)] || b"%@!".contains(&byte);
            let len = match first {
                b';' => text.len(),
                b'"' => item_len(text),
                _ => text.iter().take_while(is_in_name).count().max(1),
            };
            let (word, rest) = text.split_at(len);
            let is_opcode = is_among(word, [REMOVED_BINARY, REMOVED_OTHERS])
                || is_among(word, [KEPT_BINARY, KEPT_OTHERS]);
            let whole = match flags_before_parenthesis(rest).filter(|_| is_opcode) {
                Some(flags) => len + flags + item_len(&rest[flags..]),
                None => len,
            };
            let taken;
            (taken, text) = text.split_at(whole);
            output.extend(self.expression(word, taken).as_deref().unwrap_or(taken));
        }
        output
    }

    /// The name of a new instruction for `expression`, if it needs one.
    fn expression(&mut self, opcode: &[u8], expression: &[u8]) -> Option<Vec<u8>> {
        let open =
            expression.iter().position(|&byte| byte == b'(').filter(|&at| at >= opcode.len())?;
        let before = self.count;
        let mut operands = self.replace_in(expression.get(open + 1..expression.len() - 1)?);
        if self.count == before && !is_among(opcode, [REMOVED_BINARY, REMOVED_OTHERS]) {
            return None;
        }
        if is_among(opcode, [REMOVED_BINARY, KEPT_BINARY]) {
            // An instruction states the type of its first operand only.
            let mut comma = 0;
            while *operands.get(comma)? != b',' {
                comma += item_len(&operands[comma..]);
            }
            let second = (comma + ", ".len()).min(operands.len());
            operands.drain(second..second + type_len(&operands[second..]));
        }
        self.count += 1;
        let name = format!("%constant.{}.", self.count).into_bytes();
        self.code.extend([b" ", &name[..], b" = ", &expression[..open], &operands, b" "].concat());
        Some(name)
    }
}

/// The length of the string or bracketed group at the start of `text`; 1 for any other byte.
fn item_len(text: &[u8]) -> usize {
    let (mut depth, mut is_quoted) = (0usize, false);
    let ends = |&byte: &u8| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_quoted
    };
    text.iter().position(ends).map_or(text.len(), |last| last + 1)
}

/// The length of the type at the start of an operand.
fn type_len(operand: &[u8]) -> usize {
    let mut len = 0;
    while let Some(rest) = operand.get(len..).filter(|rest| !rest.is_empty()) {
        if rest[0] == b' ' && !rest.starts_with(b" addrspace(") && !rest.starts_with(b" (") {
            break;
        }
        len += item_len(rest);
    }
    len
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_old_expression_and_those_around_it_become_instructions() {
        let text = "define i64 @f() {\nentry:\n  ret i64 add (i64 1, i64 zext (i1 icmp eq \
                    (ptr addrspace(3) @\"a,(\", ptr addrspace(3) null) to i64)) ; or (\n}\n";
        assert_eq!(
            String::from_utf8(super::compute_in_functions(text.as_bytes())).unwrap(),
            "define i64 @f() {\nentry: %constant.1. = icmp eq ptr addrspace(3) @\"a,(\",  null  \
             %constant.2. = zext i1 %constant.1. to i64  %constant.3. = add i64 1,  %constant.2. \n  \
             ret i64 %constant.3. ; or (\n}\n"
        );
    }
}

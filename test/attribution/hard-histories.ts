/**
 * Generated histories in which a person's line is hard to tell from an assistant's, each with its seed for
 * `playHistory`. A name describes the person's line; the names are model-labelled. A change to the generator's
 * random choices makes other histories of these seeds.
 */
export const HARD_HISTORIES = {
  "an idiom in their own function, which an assistant wrote elsewhere": 52,
  "two idioms in a row in their own function, which an assistant wrote elsewhere": 776,
  "an idiom between two statements of their own": 595,
  "an idiom below their own if-block": 5529,
  "an idiom near the end of their own function": 3563,
  "an idiom straight below an assistant's idiom": 712,
  "an idiom straight above an assistant's copy of it": 339,
  "idioms above and below an assistant's statements": 3457,
  "an if-block that opens their function, below an assistant's blank line": 445,
  "an if-block that opens their function, which git traces to an assistant's": 4243,
  "an if-block that ends their function": 2107,
  "an if-block straight above an assistant's statements": 677,
  "an if-block straight above an assistant's copy of it": 832,
  "an if-block between an assistant's statement and an assistant's copy of it": 3206,
  "the } of their function, above a function that an assistant added": 3250,
  "the } of their function, between an assistant's idiom and an assistant's function": 505,
  "the } of their function, whose whole body is an assistant's idiom": 3769,
  "the } of their function, between an assistant's idiom and an assistant's blank line": 579,
  "the } of their function, below an assistant's idioms at the end of the file": 4651,
  "the } of their function, below the } of an assistant's if-block": 3232,
  "the } of their function, between an assistant's if-block and an assistant's function": 30007,
  "the } of their function, below an assistant's statement": 30502,
  "a blank line below an assistant's function, which git traces to the assistant's": 224,
  "a blank line that comes with their function, where an assistant's edit ended with one": 410,
  "a blank line typed again below an assistant's function": 30479,
  "a blank line between an assistant's function and their own": 5735,
  "blank lines on both sides of an assistant's functions": 7071,
  "a blank line between their functions, where an assistant's paragraph has gone": 2045,
  "a blank line above an assistant's function, where an assistant's paragraph has gone": 20315,
};

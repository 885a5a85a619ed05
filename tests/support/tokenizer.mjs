import { encode } from 'gpt-tokenizer';

/** The count that tandem's estimates are held to. A special token's name is just text. */
export const trueTokens = (text) => encode(text, { disallowedSpecial: new Set() }).length;

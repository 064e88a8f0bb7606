// Spreadsheets write a boolean in the language of whoever saves the file.
export const YES_WORDS = ['true', 't', 'yes', 'y', '1', '1.0', 'wahr', 'vrai', 'verdadero', 'vero', 'waar'];
export const NO_WORDS = ['false', 'f', 'no', 'n', '0', '0.0', 'falsch', 'faux', 'falso', 'onwaar'];

# The columns of a word's row. All are hashes, but for LETTERS.
cdef enum:
    FORM  # the normalised word, with its case
    WORD  # in lower case
    STEM
    KEY  # the stem with each run of digits made one 0: what dictionaries match
    SHAPE  # "IL-88" gives "AA-0"
    CLASS  # the shape with repeats squeezed: "A-0"
    TAIL  # what follows the last hyphen, in lower case
    FAMILY  # "Asn(13)" gives "asn0"; with no digit, the stem's last six letters, as "methyl" of "automethylation"
    PREFIX  # four columns: the first 1 to 4 characters
    SUFFIX = PREFIX + 4  # five columns: the last 1 to 5 characters
    LETTERS = SUFFIX + 5  # three columns: the first 24 lower-case bytes, padded with zeros
    WORD_WIDTH = LETTERS + 3

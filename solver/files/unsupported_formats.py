"""Recognises file formats that MarginLab cannot read, and tells the user how to convert them."""

import re

from marginlab.solver.basics.errors import InputError

_HDF5 = rb"\x89HDF\r\n\x1a\n"
_PICKLE = rb"\x80[\x02-\x05][\x95(\]}c]|\([dl]p[01]\n|c(numpy|pandas|copy_reg)[\w.]*\n\w+\n"
_ZIPPED_PICKLE = rb"PK\x03\x04.{26}[^\0]{0,200}/data\.pkl"
_SAS = rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"

_USE_V7 = "Save the file again with -v7."
_CONVERT_IN_R = "In R, convert it with write.csv({}, 'data.csv')."
_USE_PANDAS = "In Python, convert it with pandas.{}(…).to_csv('data.csv')."
_UNSAFE = "Opening one can run code. If you trust it, load it in Python and save the table as CSV."
COPY_ADVICE = "Copy the table from it, and paste the cells."
_SAVE_AS_CSV = "Save or export the table as CSV."
_UNPACK = "Unpack it, and open the table inside."

# How the file starts, what it is, and what to do.
_FORMATS = (
    # Early files say “MATLAB 7.0”, so the header's text does not tell.
    (rb"MATLAB 7\.3|MATLAB.{506}" + _HDF5, "MATLAB 7.3 file (HDF5)", _USE_V7),
    (rb"Octave-1-[LB]", "Octave binary file", _USE_V7),
    (_HDF5, "HDF5 file", "In Python, read X and y with h5py, and save them with numpy.savez."),
    (rb"RD[ABX][23]\r?\n", "R data file (.RData)", _CONVERT_IN_R.format("get(load(…))")),
    (rb"X\n\0\0\0[\x02\x03]", "R data file (.rds)", _CONVERT_IN_R.format("readRDS(…)")),
    (_PICKLE + b"|" + _ZIPPED_PICKLE, "Python pickle", _UNSAFE),
    (rb"PAR1\x15", "Parquet file", _USE_PANDAS.format("read_parquet")),
    (rb"ARROW1\0|FEA1\0", "Feather file", _USE_PANDAS.format("read_feather")),
    (rb"\$FL[23]@", "SPSS file", _SAVE_AS_CSV),
    (rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0", "Stata file", _USE_PANDAS.format("read_stata")),
    (_SAS, "SAS file", _USE_PANDAS.format("read_sas")),
    (rb"SQLite format 3\0", "SQLite database", _SAVE_AS_CSV),
    (rb"%PDF-\d", "PDF document", COPY_ADVICE),
    (rb"\{\\rtf1", "rich text document", "Save it as plain text."),
    (rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a", "picture", "Type or paste the points."),
    (rb".{257}ustar(\0|  \0)", "tar archive", _UNPACK),
    (rb"7z\xbc\xaf\x27\x1c", "7-Zip archive", _UNPACK),
    (rb"Rar!\x1a\x07", "RAR archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "Zstandard archive", _UNPACK),
    (rb"version \S+git-lfs", "Git LFS pointer", "Fetch the data itself with git lfs pull."),
)


def refuse_unsupported(data: bytes) -> None:
    for start, name, advice in _FORMATS:
        if re.match(start, data, re.DOTALL):
            raise unsupported_error(name, advice)


def unsupported_error(name: str, advice: str) -> InputError:
    return InputError(f"MarginLab does not read this type of file: {name}. {advice}")

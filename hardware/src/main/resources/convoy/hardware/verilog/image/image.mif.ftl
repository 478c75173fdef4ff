-- Memory initialization file
WIDTH = ${width};
DEPTH = ${depth};
ADDRESS_RADIX = DEC;
DATA_RADIX = BIN;

CONTENT BEGIN
${words}
END;

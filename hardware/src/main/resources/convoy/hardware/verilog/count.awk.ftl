<@generated "#"/>
# Sums Yosys's cells. LUTs that serve as memories or shift registers count as LUTs.
$1 ~ /^(LUT[1-6]|INV|SRL16E|SRLC32E|RAM(32|64)X1S)$/ { luts += $2 }
$1 ~ /^(RAM(32|64)X1D|RAM128X1S)$/ { luts += 2 * $2 }
$1 ~ /^(RAM(32|64)M|RAM128X1D|RAM256X1S)$/ { luts += 4 * $2 }
$1 ~ /^FD[RSCP]E$/ { flip_flops += $2 }
$1 ~ /^DSP48/ { dsps += $2 }
END { printf "luts: %d\nflip_flops: %d\ndsps: %d\n", luts, flip_flops, dsps }

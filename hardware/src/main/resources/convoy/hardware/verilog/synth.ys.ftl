<@generated "#"/>
synth_xilinx -family xc7 -top ${top} -noiopad -noclkbuf -nowidelut
tee -q -o modules.txt stat
flatten
opt_clean -purge
tee -q -o cells.txt stat

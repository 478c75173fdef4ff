<@generated "#"/>

CORE =<#list core as file> \
	${file}</#list>

.PHONY: <#if hasProgram>run </#if>lint synth clean
<#if hasProgram>

# Runs the program in Icarus Verilog.
run:
	@iverilog -g2012 -o run *.v
	@vvp -n run
</#if>

lint:
	verilator --lint-only -Wall *.v

# Maps the core alone to a Xilinx 7-series FPGA. modules.txt gets the cells of each module.
synth:
	@yosys -q -l synth.log -s synth.ys $(CORE)
	@awk -f count.awk cells.txt

clean:
	rm -f run synth.log modules.txt cells.txt

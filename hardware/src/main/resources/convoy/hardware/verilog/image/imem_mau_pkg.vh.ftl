//package ${entity}_imem_mau is
   // created by generatebits
   parameter IMEMMAUWIDTH = ${width}
//end ${entity}_imem_mau;

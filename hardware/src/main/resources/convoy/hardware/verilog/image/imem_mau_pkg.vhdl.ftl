package ${entity}_imem_mau is
   -- created by generatebits
   constant IMEMMAUWIDTH : positive := ${width};
end ${entity}_imem_mau;

SELECT TOP (%3$s) %1$s FROM %2$s

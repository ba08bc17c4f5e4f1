import { Module } from '@nestjs/common';
import { TokenTester } from './token-tester.ts';
import { TrustedIssuerController } from './trusted-issuer.controller.ts';
import { TrustedIssuerService } from './trusted-issuer.service.ts';

@Module({
  controllers: [TrustedIssuerController],
  providers: [TokenTester, TrustedIssuerService],
  exports: [TrustedIssuerService],
})
export class TrustedIssuerModule {}

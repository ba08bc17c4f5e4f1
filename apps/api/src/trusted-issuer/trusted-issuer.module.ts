import { Module } from '@nestjs/common';
import { TrustedIssuerController } from './trusted-issuer.controller.ts';
import { TrustedIssuerService } from './trusted-issuer.service.ts';

@Module({ controllers: [TrustedIssuerController], providers: [TrustedIssuerService], exports: [TrustedIssuerService] })
export class TrustedIssuerModule {}
